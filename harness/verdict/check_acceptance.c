/* A profile's limits for a product. A limit that could not be measured is never met. */
#include "harness/verdict/check.h"

#include <math.h>

static const char weak_advice[] =
    "It is weaker than this product allows. The throttle, full-load and link checks may say why.";

static void conclude_unmeasured(const struct evidence *evidence, struct finding *finding,
                                const char *what)
{
    conclude(finding, evidence->ledger->has_ended ? STATUS_INCONCLUSIVE : STATUS_SKIP,
             "%s was not measured", what);
}

static void judge_power(const struct evidence *evidence, struct finding *finding, double least_w)
{
    double power_w = best_phase_power_w(evidence, evidence->ledger->has_ended ? 0 : 2, false);
    if (isnan(power_w)) {
        conclude_unmeasured(evidence, finding, "power");
    } else if (power_w < least_w) {
        struct finding *stands =
            conclude(finding, STATUS_FAIL, "%.0f W is under the required %.0f W", power_w, least_w);
        advise(stands, weak_advice);
        allow_for_power_budget(evidence, stands);
    } else {
        conclude(finding, STATUS_PASS, "%.0f W (at least %.0f)", power_w, least_w);
    }
}

static void judge_rate(const struct evidence *evidence, struct finding *finding,
                       const struct rate_limit *limit)
{
    struct work_total total = work_total(evidence->ledger, evidence->index, limit->workload);
    if (total.seconds == 0 || speed_excuse(evidence)) {
        char what[160];
        conclude_unmeasured(evidence, finding,
                            TEXT_SET(what, "the full rate of %s", limit->workload));
        return;
    }
    double rate = total.amount / total.seconds;
    const char *unit = total.first->description.unit;
    if (rate < limit->rate) {
        struct finding *stands =
            conclude(finding, STATUS_FAIL, "%s at %s is under the required %s", limit->workload,
                     text_scaled(rate, unit).text, text_scaled(limit->rate, unit).text);
        advise(stands, weak_advice);
        allow_for_power_budget(evidence, stands);
    } else {
        conclude(finding, STATUS_PASS, "%s %s (at least %s)", limit->workload,
                 text_scaled(rate, unit).text, text_scaled(limit->rate, unit).text);
    }
}

static void judge_temperature(const struct evidence *evidence, struct finding *finding,
                              double most_c)
{
    int channel = evidence->device->main_channel[ROLE_TEMPERATURE];
    double sustained_c = NAN; /* its hottest twentieth, which no single sample decides */
    for (int phase = 0; channel != NONE && phase < evidence->plan->phase_count; phase++) {
        const struct histogram *histogram = &evidence->ledger->channels[channel].by_phase[phase];
        if (index_set_has(&evidence->load, phase) && histogram->count >= FEWEST_SAMPLES)
            sustained_c = fmax(
                sustained_c, histogram_quantile(histogram, fmin(0.95, 1 - 1.5 / histogram->count)));
    }
    if (isnan(sustained_c))
        conclude_unmeasured(evidence, finding, "temperature");
    else if (sustained_c > most_c)
        advise(conclude(finding, STATUS_FAIL, "%.0f °C is over the allowed %.0f °C", sustained_c,
                        most_c),
               "It runs hotter than this product allows. Check the inlet temperature, the airflow "
               "and the cooler.");
    else
        conclude(finding, STATUS_PASS, "%.0f °C (at most %.0f)", sustained_c, most_c);
}

void check_acceptance(const struct evidence *evidence, struct finding *finding)
{
    const struct acceptance *accept = &evidence->plan->accept;
    enum device_kind kind = evidence->device->kind == DEVICE_CPU ? DEVICE_CPU : DEVICE_GPU;
    if (!isnan(accept->min_power_w[kind]))
        judge_power(evidence, finding, accept->min_power_w[kind]);
    for (int i = 0; i < accept->rate_count; i++)
        if (accept->min_rates[i].kind == kind)
            judge_rate(evidence, finding, &accept->min_rates[i]);
    if (!isnan(accept->max_temperature_c[kind]))
        judge_temperature(evidence, finding, accept->max_temperature_c[kind]);
}
