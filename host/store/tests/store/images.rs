//! Ordinary Rust values, played through the kit's entry points: each frame's image must say what the
//! values say, and give them back.

mod edits;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::time::Duration;

use serde_json::json;
use shared::abi::{self, Bytes, Group, Link, Outcome, Receiver, Values};
use shared::collections::{IndexMap, IndexSet, VecPool};
use shared::entry::Call;
use shared::live::Description;
use shared::prelude::*;
use store::history::{Entry, UpdateInput};
use store::recording::{Recorder, Recording};
use store::{Change, State, Verb};

use crate::layouts::*;

#[derive(Clone, Debug, Live, PartialEq)]
enum Thing {
    Pair(Box<Thing>, Box<Self>),
    Rock,
    Sign(String),
    Chest {
        holds: Option<Box<Thing>>,
        items: Vec<Tagged<u16>>,
    },
}

#[derive(Clone, Debug, Live, PartialEq)]
struct Tagged<T> {
    #[live(default = "new")]
    name: String,
    tag: T,
}

#[derive(Clone, Copy, Debug, Eq, Hash, Live, Ord, PartialEq, PartialOrd)]
enum Side {
    Left = -3,
    Right = 400,
}

#[derive(Clone, Debug, Live, PartialEq)]
#[repr(u8)]
enum Fixed {
    Idle(u64) = 7,
    Talk { lines: Vec<String>, side: Side },
}

#[derive(Clone, Debug, Live)]
struct World {
    things: Vec<Thing>,
    queue: VecDeque<(u8, u64)>,
    by_name: HashMap<String, Thing>,
    by_place: BTreeMap<(Side, i32), Vec<u8>>,
    seen: HashSet<(u8, i64)>,
    words: BTreeSet<String>,
    pool: VecPool<Thing>,
    fixed: [Fixed; 2],
    waits: Vec<Option<Duration>>,
    small: VecPool<Option<u8>>,
    index: Vec<IndexMap<u8, Option<Option<bool>>>>,
    visited: Box<IndexSet<IVec2>>,
    damage: RangeInclusive<u8>,
    units: Vec<()>,
}

/// All of a world, with its `HashMap` and `HashSet` in order.
fn shown(world: &World) -> String {
    let by_name: BTreeMap<_, _> = world.by_name.iter().collect();
    let seen: BTreeSet<_> = world.seen.iter().collect();
    let found: Vec<_> = world.index.iter().map(|it| it.get(&1)).collect();
    let rest = World {
        by_name: HashMap::new(),
        seen: HashSet::new(),
        ..world.clone()
    };
    format!("{rest:?} {by_name:?} {seen:?} {found:?}")
}

fn word(rng: &mut Rng) -> String {
    let times = rng.pick(&[0, 1, 2, 3, 900]).unwrap();
    "é€b".repeat(*times)
}

fn thing(rng: &mut Rng) -> Thing {
    match rng.int(0..6) {
        0 => Thing::Rock,
        1 => Thing::Pair(thing(rng).into(), thing(rng).into()),
        2 => chest(rng),
        _ => Thing::Sign(word(rng)),
    }
}

fn chest(rng: &mut Rng) -> Thing {
    let mut holds = None;
    if rng.chance(0.5) {
        holds = Some(Box::new(thing(rng)));
    }
    let mut items = Vec::new();
    for _ in 0..rng.int(0..3) {
        let name = word(rng);
        items.push(Tagged { name, tag: 9 });
    }
    Thing::Chest { holds, items }
}

/// Changes one part of the world at random.
fn play(world: &mut World, rng: &mut Rng) {
    let small = rng.int(0..3) as u8;
    let side = *rng.pick(&[Side::Left, Side::Right]).unwrap();
    match rng.int(0..23) {
        0..3 => world.things.insert(world.things.len() / 2, thing(rng)),
        3 => world.things.retain(|_| rng.chance(0.6)),
        4 => world.queue.push_front((small, rng.bits())),
        5 => world.queue.push_back((small, rng.bits())),
        6 => {
            world.by_name.insert(word(rng), thing(rng));
        }
        7 => {
            world.by_name.remove(&word(rng));
        }
        8 => {
            let place = (side, rng.int(-2..2));
            world.by_place.entry(place).or_default().push(small);
        }
        9 => {
            for _ in 0..9 {
                world.seen.insert((small, rng.int(-20..20).into()));
            }
        }
        10 => {
            world.words.insert(word(rng));
        }
        11 | 12 => {
            world.pool.insert(thing(rng));
        }
        13 => world.pool.retain(|_| rng.chance(0.5)),
        14 if small == 0 => world.fixed[1] = Fixed::Idle(rng.bits()),
        14 => {
            let lines = vec![word(rng); small.into()];
            world.fixed[1] = Fixed::Talk { lines, side };
        }
        15 if world.waits.len() == 3 => world.waits.clear(),
        15 if small == 0 => world.waits.push(None),
        15 => world.waits.push(Some(Duration::from_nanos(rng.bits()))),
        16 if world.small.len() == 3 => world.small.retain(|_| rng.chance(0.5)),
        16 => {
            world.small.insert(Some(small));
        }
        17 => {
            world.index.push(IndexMap::new());
            world.index[0].insert(small, Some(Some(true)));
            world.visited.insert(ivec2(rng.int(-2..2), small.into()));
        }
        18 => world.units.resize(small.into(), ()),
        19 if small == 0 => *world = World::fresh(),
        20 => world.damage = small..=9,
        _ => {
            for old in world.things.iter_mut().take(2) {
                *old = thing(rng);
            }
        }
    }
}

/// A game with no library, and the host's copy of its state.
struct Game {
    link: Link,
    state: State,
}

struct Deaf;

impl Receiver for Deaf {
    fn record(&mut self, _: Group, _: u32, _: &[&[u8]]) {}

    fn question(&mut self, _: u32, _: &[&[u8]]) -> Option<&[u8]> {
        None
    }

    fn panicked(_: &abi::Panic) {}
}

impl Game {
    fn new<T: Live>(value: &T) -> Self {
        let mut game = Self {
            link: Link::default(),
            state: state_of(value),
        };
        game.adopt::<T>();
        game
    }

    fn adopt<T: Live>(&mut self) -> Change {
        let image = self.state.image().to_vec();
        self.call::<T>(|call| call.adopt(Values::new(&[Bytes::new(Some(&image))])))
    }

    fn update<T: Live>(&mut self, mut code: impl FnMut(&mut T)) -> Change {
        self.call::<T>(|call| call.change(|state, _| code(state)))
    }

    fn call<T: Live>(&mut self, entry: impl FnOnce(Call<T>) -> Outcome) -> Change {
        let mut deaf = Deaf;
        // SAFETY: it gives no answers.
        let host = unsafe { abi::Host::new(&mut deaf) };
        // SAFETY: the link is this game's own, and the store has checked its images.
        let untyped = unsafe { abi::Call::new((&raw mut self.link).cast(), &host) };
        // SAFETY: a `Call` is the same whatever its state's type, which the real exports rely on too.
        let outcome = entry(unsafe { std::mem::transmute::<Call<u8>, Call<T>>(untyped) });
        assert_eq!(outcome, Outcome::Returned);

        let image = self.link.image().unwrap();
        let mut known = self.state.image().to_vec();
        let change = Change::catch_up(&mut known, image, self.link.touched());
        assert!(known == image, "a page changed, but was not marked");
        self.state.apply(&change).unwrap();
        change
    }
}

#[test]
fn every_frame_gives_the_same_values_back_and_so_does_its_recording() {
    let mut compactions = 0;
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let mut game = Game::new(&World::fresh());
        let input = layout_of::<Input>();
        let mut recorder = Recorder::new(0, game.state.clone(), &input).unwrap();
        let mut files = Vec::new();
        for _ in 0..150 {
            let size_before = game.state.size();
            let mut expected: World = value_of(&game.state);
            let is_reload = rng.chance(0.05);
            let change = if is_reload {
                game.adopt::<World>()
            } else {
                game.update(|world: &mut World| {
                    for _ in 0..rng.int(0..5) {
                        play(world, rng);
                    }
                    expected = world.clone();
                })
            };
            if game.state.size() < size_before {
                compactions += 1;
            }
            assert_eq!(
                shown(&value_of(&game.state)),
                shown(&expected),
                "seed {seed}"
            );
            files.push(game.state.canonical());
            // The same values by another way, and with other hashes.
            let afresh = state_of(&value_of::<World>(&state_of(&expected)));
            assert!(files.last() == Some(&afresh.canonical()), "seed {seed}");
            let given = UpdateInput::default();
            recorder.add(&Entry::Update(given, change)).unwrap();
        }
        let mut recording = Recording::decode(&recorder.encode().unwrap(), &input).unwrap();
        assert_eq!(recording.entries.len(), files.len());
        for (entry, file) in recording.entries.iter().zip(files) {
            entry.redo(&mut recording.start);
            assert!(recording.start.canonical() == file, "seed {seed}");
        }
    }
    assert!(compactions > 10, "{compactions}");
}

#[derive(Live)]
struct Map2D {
    walkers: Vec<Vec2>,
    cells: Vec<Option<String>>,
}

#[test]
fn a_frame_changes_only_the_bytes_of_what_changed() {
    let cells = (0..5000).map(|it| (it % 3 == 0).then(|| format!("cell {it}")));
    let mut game = Game::new(&Map2D {
        walkers: vec![Vec2::ZERO; 100],
        cells: cells.collect(),
    });
    assert_eq!(game.update(|_: &mut Map2D| {}), Change::default());
    let step = game.update(|map: &mut Map2D| map.walkers[50].x = 0.1);
    assert!(step.size() < 16);
    let mut pushes_size = 0;
    for _ in 0..1000 {
        let push = game.update(|map: &mut Map2D| map.walkers.push(Vec2::ONE));
        pushes_size += push.size();
    }
    assert!(pushes_size < 1000 * 60);
}

#[test]
fn the_layouts_starting_values_are_the_types_own() {
    let fresh = State::fresh(layout_of::<World>());
    assert_eq!(fresh.canonical(), state_of(&World::fresh()).canonical());
    assert_eq!(get(&State::fresh(layout_of::<Thing>()), ""), "Rock");
    assert_eq!(get(&fresh, "fixed[0]"), json!({"Idle": 0}));
}

#[test]
fn a_type_with_no_end_to_its_starting_value_is_refused() {
    #[derive(Live)]
    enum Expr {
        Negated(Inner),
        Zero,
    }
    #[derive(Live)]
    struct Inner(Box<Expr>);

    let Description { json, defaults } = Description::of::<Expr>();
    assert_says(
        store::Layout::read(&json, &defaults).unwrap_err(),
        "for ever",
    );
}

#[derive(Live)]
struct Node {
    next: Option<Box<Node>>,
    name: String,
}

fn chain(boxes: usize) -> Node {
    let link = |next, _| Node {
        next: Some(Box::new(next)),
        name: "x".to_owned(),
    };
    (0..boxes).fold(Node::fresh(), link)
}

#[test]
fn values_nest_a_thousand_deep_and_no_deeper() {
    let on_large_stack = std::thread::Builder::new().stack_size(store::STACK_SIZE);
    let test = || {
        let file = encode(&state_of(&chain(1000)));
        let mut state = decode(&file).unwrap();
        let json = state.get(&store::Path::default()).unwrap();
        let mut parsed = State::fresh(state.layout().clone());
        set(&mut parsed, "", &json).unwrap();
        let reloaded = state_of(&value_of::<Node>(&state));
        assert!(parsed.root().equals(reloaded.root()));

        let path = vec!["next"; 1001].join(".").parse().unwrap();
        let Ok(store::Edit::Plain { change, .. }) = state.edit(Verb::Set, &path, "{}") else {
            panic!("the path leads to the last link");
        };
        assert_says(
            state.apply(&change).unwrap_err(),
            "…`: it is nested more than 1000 deep",
        );
    };
    on_large_stack.spawn(test).unwrap().join().unwrap();
}

#[test]
fn blocks_that_are_shared_or_lead_in_a_circle_are_refused() {
    let forge = |state: State, from: usize, to: usize| {
        let mut image = state.image().to_vec();
        image.copy_within(from..from + 8, to);
        State::checked(state.layout().clone(), image).unwrap_err()
    };
    let texts = state_of(&["one".to_owned(), "two".to_owned()]);
    assert_says(forge(texts, 0, 8), "two values share a block");
    // The first link's own slot is made the same as the one that leads to it.
    assert_says(
        forge(state_of(&chain(2)), 1, 17 + 1),
        "two values share a block",
    );
}
