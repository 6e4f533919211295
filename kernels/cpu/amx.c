#include "kernels/cpu/amx.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TARGET __attribute__((target("amx-tile,amx-bf16")))

enum { ROW_BYTES = 64, GET_SUPPORTED_STATE = 0x1021, REQUEST_STATE = 0x1023, TILE_DATA_STATE = 18 };

bool amx_is_supported(void)
{
    const unsigned bf16_and_tile = 1U << 22 | 1U << 24;
    unsigned eax, ebx, ecx, edx;
    uint64_t states = 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) &&
           (edx & bf16_and_tile) == bf16_and_tile &&
           syscall(SYS_arch_prctl, GET_SUPPORTED_STATE, &states) == 0 &&
           (states >> TILE_DATA_STATE & 1);
}

TARGET bool amx_enable(void)
{
    static const struct {
        uint8_t palette, start_row, reserved[14];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } layout = {
        .palette = 1,
        .row_bytes = {64, 64, 64, 64, 64, 64, 64, 64},
        .rows = {16, 16, 16, 16, 16, 16, 16, 16},
    };
    if (syscall(SYS_arch_prctl, REQUEST_STATE, TILE_DATA_STATE) != 0)
        return false;
    _tile_loadconfig(&layout);
    return true;
}

TARGET void amx_multiply(const struct amx_operands *operands, struct amx_product *product)
{
    __asm__ volatile("" ::: "memory"); /* gcc's tile intrinsics hide their memory accesses */
    _tile_zero(0);
    _tile_zero(1);
    _tile_zero(2);
    _tile_zero(3);
    for (int turn = 0; turn < AMX_PASSES * AMX_BLOCKS; turn++) {
        int block = turn % AMX_BLOCKS;
        _tile_loadd(4, operands->a[block][0], ROW_BYTES);
        _tile_loadd(6, operands->b[block][0], ROW_BYTES);
        _tile_dpbf16ps(0, 4, 6);
        _tile_loadd(7, operands->b[block][1], ROW_BYTES);
        _tile_dpbf16ps(1, 4, 7);
        _tile_loadd(5, operands->a[block][1], ROW_BYTES);
        _tile_dpbf16ps(2, 5, 6);
        _tile_dpbf16ps(3, 5, 7);
    }
    _tile_stored(0, product->tiles[0][0], ROW_BYTES);
    _tile_stored(1, product->tiles[0][1], ROW_BYTES);
    _tile_stored(2, product->tiles[1][0], ROW_BYTES);
    _tile_stored(3, product->tiles[1][1], ROW_BYTES);
    __asm__ volatile("" ::: "memory");
}
#else
bool amx_is_supported(void)
{
    return false;
}

bool amx_enable(void)
{
    return false;
}

void amx_multiply(const struct amx_operands *operands, struct amx_product *product)
{
    (void)operands;
    (void)product;
}
#endif
