/* When a worker may start a batch, and how long one should take. */
#pragma once

#include "core/protocol.h"

double pace_batch_s(const struct load_shape *shape);
/* False while the supervisor is silent, and in the second half of each pulse. */
bool pace_is_on(const struct load_shape *shape);
/* Sleeps briefly, and no further than the next pulse's edge. */
void pace_doze(const struct load_shape *shape);
/* Sleeps for as long as the intensity asks after a batch. */
void pace_rest(const struct load_shape *shape, double batch_s);
