#include "core/numbers.h"

#include <math.h>
#include <stdlib.h>

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double *values, int count)
{
    if (count <= 0)
        return NAN;
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double clamp(double value, double lowest, double highest)
{
    return fmin(fmax(value, lowest), highest);
}

double known_or(double value, double fallback)
{
    return isnan(value) ? fallback : value;
}
