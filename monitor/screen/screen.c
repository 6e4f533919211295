/* The terminal, the keys, and which page shows. */
#include "monitor/screen/screen.h"

#include "monitor/screen/pages.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ESCAPE = 27, ESCAPE_DELAY_MS = 50, QUICK_FRAME_MS = 100, FRAME_MS = 200 };

enum page { PAGE_OVERVIEW, PAGE_DEVICE, PAGE_SENSORS, PAGE_HELP };

struct screen {
    SCREEN *terminal;
    bool has_keys;
    enum page page;
    int device, first_row;
};

static bool is_in_foreground_terminal(void)
{
    const char *type = getenv("TERM");
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return isatty(STDERR_FILENO) && type && type[0] && strcmp(type, "dumb") != 0 &&
           (foreground <= 0 || foreground == getpgrp());
}

struct screen *screen_open(bool wants_ascii)
{
    struct screen *screen = is_in_foreground_terminal() ? calloc(1, sizeof *screen) : NULL;
    if (!screen)
        return NULL;
    setlocale(LC_CTYPE, "");
    screen->terminal = newterm(NULL, stderr, stdin);
    if (!screen->terminal) {
        free(screen);
        return NULL;
    }
    /* The fonts of the Linux console and of serial terminals have no braille. */
    bool has_braille = strcmp(termname(), "linux") != 0 && strncmp(termname(), "vt", 2) != 0;
    paint_start(wants_ascii || !has_braille || strcmp(nl_langinfo(CODESET), "UTF-8") != 0);
    screen->has_keys = isatty(STDIN_FILENO);
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    return screen;
}

void screen_close(struct screen *screen)
{
    if (!screen)
        return;
    endwin();
    delscreen(screen->terminal);
    free(screen);
}

static void paint_page(struct screen *screen, const heatrun_node *root)
{
    struct area area = {0, 0, LINES, COLS};
    paint_footer(&area);
    if (!root) {
        paint(area, 0, paint(area, 0, 0, INK_BOLD, "heatrun "), INK_CAUTION,
              " finding the devices");
        return;
    }
    const heatrun_node *device =
        heatrun_item(heatrun_child(root, "devices"), (size_t)screen->device);
    paint_header(&area, root);
    if (screen->page == PAGE_OVERVIEW || screen->page == PAGE_DEVICE)
        paint_findings(&area, root, screen->page == PAGE_DEVICE ? device : NULL);
    if (screen->page == PAGE_OVERVIEW)
        paint_overview(area, root);
    else if (screen->page == PAGE_DEVICE)
        paint_device_page(area, root, device);
    else if (screen->page == PAGE_SENSORS)
        paint_sensors(area, root, &screen->first_row);
    else
        paint_help(area);
}

/* The overview stands between the last device and the first. The board has only a list. */
static void turn_page(struct screen *screen, const heatrun_node *root, int step)
{
    int count = 0;
    FOR_EACH_NODE (device, heatrun_child(root, "devices"))
        count += !has_text(device, "kind", "board");
    int next =
        ((screen->page == PAGE_DEVICE ? screen->device : count) + step + count + 1) % (count + 1);
    screen->page = next == count ? PAGE_OVERVIEW : PAGE_DEVICE;
    screen->device = next;
}

static void take_key(struct screen *screen, const heatrun_node *root, int key)
{
    if (key == 'n' || key == '\t' || key == KEY_RIGHT)
        turn_page(screen, root, 1);
    else if (key == 'p' || key == KEY_BTAB || key == KEY_LEFT)
        turn_page(screen, root, -1);
    else if (key == 'o' || key == ESCAPE)
        screen->page = PAGE_OVERVIEW;
    else if (key == 's')
        screen->page = screen->page == PAGE_SENSORS ? PAGE_OVERVIEW : PAGE_SENSORS;
    else if (key == '?' || key == 'h')
        screen->page = screen->page == PAGE_HELP ? PAGE_OVERVIEW : PAGE_HELP;
    else if (key == KEY_DOWN || key == KEY_NPAGE)
        screen->first_row += key == KEY_DOWN ? 1 : LINES / 2;
    else if (key == KEY_UP || key == KEY_PPAGE)
        screen->first_row -= key == KEY_UP ? 1 : LINES / 2;
}

bool screen_show(struct screen *screen, const heatrun_node *root)
{
    int frame_ms =
        heatrun_number(heatrun_child(root, "plan"), "interval_s") < 0.1 ? QUICK_FRAME_MS : FRAME_MS;
    erase();
    paint_page(screen, root);
    refresh();
    /* A terminal that has hung up reads as an endless end of file. */
    if (!screen->has_keys || !isatty(STDIN_FILENO)) {
        napms(frame_ms);
        return true;
    }
    timeout(frame_ms);
    int key = getch();
    take_key(screen, root, key);
    return key != 'q' && key != 'Q';
}
