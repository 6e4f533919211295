/* A bf16 matrix product on Intel's tile unit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    AMX_TILE_ROWS = 16,
    AMX_TILE_DEPTH = 32,
    AMX_BLOCKS = 4, /* along the depth; the operands stay in L1 */
    AMX_PASSES = 32,
};

/* Tile (i, j) of the product sums a[block][i] times b[block][j] over all blocks and passes. */
struct amx_operands {
    _Alignas(64) uint16_t a[AMX_BLOCKS][2][AMX_TILE_ROWS][AMX_TILE_DEPTH];
    uint16_t b[AMX_BLOCKS][2][AMX_TILE_DEPTH / 2][AMX_TILE_ROWS][2];
};

struct amx_product {
    _Alignas(64) float tiles[2][2][AMX_TILE_ROWS][AMX_TILE_ROWS];
};

bool amx_is_supported(void);
/* Once for each thread. False if the kernel withholds the tile registers. */
bool amx_enable(void);
void amx_multiply(const struct amx_operands *operands, struct amx_product *product);
