//! Migrating a full list of entities whose every kind of edit has happened at once.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use checks::layouts::{layout_of, state_of};
use shared::prelude::*;
use store::migrate::{Kept, Owner, Rules, migrate};

use crate::{median, table, time};

#[derive(Clone, Copy, Live)]
#[repr(C)]
struct Old {
    position: Vec2,
    velocity: Vec2,
    hp: u16,
    is_awake: bool,
    tint: Color,
    age: f32,
    removed: u32,
}

#[derive(Clone, Copy, Live)]
#[repr(C)]
struct New {
    velocity: Vec2,
    position: Vec2,
    #[live(was = "hp")]
    health: f32,
    is_awake: bool,
    #[live(default = 3)]
    added: u8,
    tint: Color,
    age: f32,
}

#[derive(Live)]
struct World<T> {
    entities: Vec<T>,
}

pub fn run() {
    table("State | Entities | Migration, ms | A plain copy, ms | Peak memory added, MiB");
    for count in [1 << 15, 4 << 15, 16 << 15, 64 << 15] {
        measure(count);
    }
}

fn measure(count: usize) {
    let entities = vec![Old::fresh(); count];
    let state = state_of(&World { entities });
    let new = layout_of::<World<New>>();
    let kept = Kept::default();
    let before = IN_USE.load(Relaxed);
    PEAK.store(before, Relaxed);
    let pair = |_| {
        (
            time(|| migrate(&state, &new, Rules::new(Owner::Author, &kept)).unwrap()),
            time(|| state.clone()),
        )
    };
    let (migration, copy) = (0..51).map(pair).unzip();
    let peak = (PEAK.load(Relaxed) - before) as f64 / f64::from(1 << 20);
    let size = state.size() >> 20;
    println!(
        "| {size} MiB | {count} | {:.2} | {:.2} | {peak:.1} |",
        median(migration),
        median(copy)
    );
}

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

fn count(freed: usize, taken: usize) {
    let change = taken.wrapping_sub(freed);
    PEAK.fetch_max(
        IN_USE.fetch_add(change, Relaxed).wrapping_add(change),
        Relaxed,
    );
}

#[allow(clippy::undocumented_unsafe_blocks)]
// SAFETY: each call is passed on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { System.realloc(memory, layout, size) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(memory, layout) }
    }
}
