/* Plays a recording into a run's ledger, at the pace at which it was made. */
#include "core/clock.h"
#include "core/numbers.h"
#include "harness/record/recording.h"
#include "harness/run/run.h"

#include <math.h>
#include <poll.h>

/* A suspended machine leaves a gap that nobody wants to sit through. */
static const double longest_wait_s = 5;

static void play(struct heatrun_run *run, struct recording *recording)
{
    double speed = known_or(run->options.replay_speed, 1), due_s = clock_now_s(), played_s = 0;
    run_set_activity(run, "%s", "");
    run_set_state(run, HEATRUN_RUNNING);
    for (json_t *record; !run->must_stop && (record = recording_next(recording));) {
        double t_s = fmax(number_in(record, "t"), played_s);
        due_s += fmin((t_s - played_s) / speed, longest_wait_s);
        played_s = t_s;
        if (due_s > clock_now_s() + 1e-3)
            poll(&(struct pollfd){run->stop_fd, POLLIN, 0}, 1,
                 (int)((due_s - clock_now_s()) * 1000));
        run_record(run, record);
    }
    run_record(run, record_end(played_s, OUTCOME_STOPPED, "the replay was stopped"));
}

void replay(struct heatrun_run *run)
{
    struct recording *recording = recording_open(run->options.replay.text, &run->refusal);
    json_t *header = recording ? recording_next(recording) : NULL;
    if (recording && recording_is_sound(recording, &run->refusal) && run_begin(run, header))
        play(run, recording);
    recording_close(recording);
}
