/* The live screen, on stderr. It draws reports, and knows the library through heatrun.h alone. */
#pragma once

#include "heatrun.h"

struct screen;

/* NULL unless stderr is a capable terminal with this process in its foreground. */
struct screen *screen_open(bool wants_ascii);
/* Draws the report, which is NULL during discovery, and answers keys until the next is due.
 * False if the user has quit. */
bool screen_show(struct screen *screen, const heatrun_node *root);
void screen_close(struct screen *screen);
