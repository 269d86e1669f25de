//! The clock, with the timestamps of made-up screens.

use std::time::Duration;

use host_core::clock::Clock;
use kit::Rng;

const RATES: [f64; 8] = [30.0, 59.94, 60.0, 75.0, 119.88, 120.0, 144.0, 240.0];

/// How a platform spoils its timestamps.
#[derive(Clone, Copy, Debug)]
enum Timer {
    Exact,
    /// As in Firefox and Safari.
    Milliseconds,
    /// As on a desktop: up to a millisecond late.
    Jittery,
}

const TIMERS: [Timer; 3] = [Timer::Exact, Timer::Milliseconds, Timer::Jittery];

struct Screen {
    hertz: f64,
    timer: Timer,
    clock: Clock,
    refreshes: u32,
    updates: u32,
    rng: Rng,
}

impl Screen {
    /// A screen that has been on for two seconds.
    fn new(hertz: f64, timer: Timer) -> Self {
        let mut screen = Self {
            hertz,
            timer,
            clock: Clock::new(Duration::ZERO),
            refreshes: 0,
            updates: 0,
            rng: Rng::new(7),
        };
        screen.run(2.0);
        screen
    }

    /// Shows a frame, this many refreshes after the last. Returns how many updates it has.
    fn frame_after(&mut self, refreshes: u32) -> u32 {
        self.refreshes += refreshes;
        let exact = f64::from(self.refreshes) * 1000.0 / self.hertz;
        let milliseconds = match self.timer {
            Timer::Exact => exact,
            Timer::Milliseconds => exact.floor(),
            Timer::Jittery => exact + f64::from(self.rng.float(0.0..1.0)),
        };
        let now = Duration::from_secs_f64(milliseconds / 1000.0);
        let due = self.clock.take_due(now);
        self.updates += due;
        due
    }

    /// The updates of each frame.
    fn run(&mut self, seconds: f64) -> Vec<u32> {
        let frames = (seconds * self.hertz) as u32;
        (0..frames).map(|_| self.frame_after(1)).collect()
    }

    /// How far each of some frames moves a thing that goes one pixel in each update.
    fn moves(&mut self, frames: u32) -> Vec<f64> {
        let place = |it: &Self| f64::from(it.updates) + f64::from(it.clock.between());
        let one_move = |_| {
            let before = place(self);
            self.frame_after(1);
            place(self) - before
        };
        (0..frames).map(one_move).collect()
    }
}

fn each_screen() -> impl Iterator<Item = Screen> {
    let with_each_timer = |hertz| TIMERS.map(|timer| Screen::new(hertz, timer));
    RATES.into_iter().flat_map(with_each_timer)
}

/// The fewest and the most frames from one update to the next, and the same of updates in a frame.
fn spread(updates: &[u32]) -> [(usize, usize); 2] {
    let ends = |all: &[usize]| (*all.iter().min().unwrap(), *all.iter().max().unwrap());
    let frames: Vec<_> = (0..updates.len()).filter(|&it| updates[it] > 0).collect();
    let gaps: Vec<_> = frames.windows(2).map(|it| it[1] - it[0]).collect();
    let counts: Vec<_> = frames.iter().map(|&it| updates[it] as usize).collect();
    [ends(&gaps), ends(&counts)]
}

/// The [`spread`] of updates that are as even as a screen allows.
fn best_spread(hertz: f64) -> [(usize, usize); 2] {
    let gap = hertz.round() / 60.0;
    let count = (1.0 / gap).max(1.0) as usize;
    let gaps = ((gap as usize).max(1), gap.ceil() as usize);
    [gaps, (count, count)]
}

#[test]
fn updates_are_even_and_ten_minutes_drift_by_under_a_fifth_of_a_percent() {
    for mut screen in each_screen() {
        let name = format!("{} Hz, {:?}", screen.hertz, screen.timer);
        let updates = screen.run(600.0);
        assert_eq!(spread(&updates), best_spread(screen.hertz), "{name}");
        let count: u32 = updates.iter().sum();
        assert!(count.abs_diff(36_000) < 72, "{name}: {count}");
    }
}

#[test]
fn missed_frames_are_made_up_for_and_updates_are_even_again_at_once() {
    for mut screen in each_screen() {
        let name = format!("{} Hz, {:?}", screen.hertz, screen.timer);
        for _ in 0..60 {
            screen.frame_after(2);
            let updates = screen.run(1.0);
            assert_eq!(spread(&updates), best_spread(screen.hertz), "{name}");
        }
        let expected = f64::from(screen.refreshes) / screen.hertz * 60.0;
        let drift = f64::from(screen.updates) / expected - 1.0;
        assert!(drift.abs() < 0.002, "{name}: {drift}");
    }
}

#[test]
fn a_thing_at_one_speed_moves_by_equal_steps() {
    for mut screen in each_screen() {
        let name = format!("{} Hz, {:?}", screen.hertz, screen.timer);
        let expected = 60.0 / screen.hertz;
        for step in screen.moves(2000) {
            assert!((step / expected - 1.0).abs() < 0.01, "{name}: {step}");
        }
    }
}

#[test]
fn slow_motion_moves_by_equal_steps_too() {
    let mut screen = Screen::new(60.0, Timer::Milliseconds);
    screen.clock.set_speed(0.1);
    assert!(screen.moves(100).iter().all(|it| (it - 0.1).abs() < 1e-4));
}

#[test]
fn a_slow_machine_slows_the_game_gradually() {
    for (frame_milliseconds, percent) in [(50.0, 100), (80.0, 100), (100.0, 83), (250.0, 33)] {
        let mut screen = Screen::new(1000.0 / frame_milliseconds, Timer::Exact);
        let count: u32 = screen.run(100.0).iter().sum();
        assert_eq!((f64::from(count) / 60.0).round() as u32, percent);
    }
}

#[test]
fn a_long_stop_is_not_made_up_for() {
    assert_eq!(Screen::new(60.0, Timer::Exact).frame_after(600), 1);
}

#[test]
fn a_window_that_moves_to_another_screen_is_soon_even_there() {
    let mut screen = Screen::new(144.0, Timer::Milliseconds);
    screen.hertz = 60.0;
    screen.refreshes = 120;
    screen.run(2.0);
    assert!(screen.run(10.0).iter().all(|&it| it == 1));
}

#[test]
fn a_platform_that_sleeps_has_one_update_in_each_frame_and_keeps_time() {
    let mut rng = Rng::new(1);
    let mut now = Duration::ZERO;
    let mut clock = Clock::new(now);
    for _ in 0..36_000 {
        let overslept = Duration::from_secs_f32(rng.float(0.0..0.002));
        now += clock.until_next(now) + overslept;
        assert_eq!(clock.take_due(now), 1);
    }
    assert!((now.as_secs_f64() / 600.0 - 1.0).abs() < 0.002, "{now:?}");
}

#[test]
fn a_platform_that_is_woken_at_any_time_keeps_time() {
    let mut rng = Rng::new(1);
    let mut now = Duration::ZERO;
    let mut clock = Clock::new(now);
    let mut updates = 0;
    while now < Duration::from_secs(600) {
        let woken_after = Duration::from_secs_f32(rng.float(0.0..0.03));
        now += clock.until_next(now).min(woken_after) + Duration::from_micros(50);
        updates += clock.take_due(now);
    }
    assert!(updates.abs_diff(36_000) < 72, "{updates}");
}
