//! The order in which a tag's frames play. A *tag* is a named range of frames, and a *pass* is one run
//! from one end of that range to the other.
//!
//! A tag may lie inside another. When the outer tag plays, the inner one keeps its own direction and its
//! own count of repeats.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use aseprite_loader::binary::chunks::tags::{self, AnimationDirection};

use crate::assets::sheet::Tag;

/// A tag stops repeating once it has played about this many frames.
const MAX_FRAMES: usize = 1 << 16;

/// How deeply tags may nest, so that the stack cannot overflow. A deeper tag's frames play as if they had
/// no tag of their own.
const MAX_DEPTH: usize = 32;

/// A tag, apart from its name.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
    starts_at_last: bool,
    /// Whether the tag changes direction at each end, which Aseprite calls ping-pong.
    turns_back: bool,
    /// The number of passes, or 0 if the file does not say. In ping-pong, there and back is two passes.
    repeats: usize,
}

/// A file's tags, by their names. Of two tags with one name, the first wins.
pub fn by_name(tags: &[tags::Tag]) -> BTreeMap<String, Tag> {
    let mut all: Vec<Span> = tags.iter().map(Span::of).collect();
    // In this order, each tag is followed by those inside it.
    all.sort_by_key(|it| (it.first, Reverse(it.last)));
    let all: Arc<[Span]> = all.into();

    let mut by_name = BTreeMap::new();
    // Going backwards lets an earlier tag replace a later one of the same name.
    for tag in tags.iter().rev() {
        let span = Span::of(tag);
        let all = all.clone();
        let sheet_tag = Tag {
            frames: Box::new(move || span.frames_by_itself(&all)),
            loops: span.repeats == 0,
        };
        by_name.insert(tag.name.to_owned(), sheet_tag);
    }
    by_name
}

impl Span {
    fn of(tag: &tags::Tag) -> Self {
        use AnimationDirection::{PingPong, PingPongReverse, Reverse};
        let direction = tag.animation_direction;
        let first = usize::from(*tag.frames.start());
        let last = usize::from(*tag.frames.end());
        Self {
            first,
            last,
            starts_at_last: matches!(direction, Reverse | PingPongReverse),
            turns_back: matches!(direction, PingPong | PingPongReverse) && first < last,
            repeats: tag.animation_repeat.into(),
        }
    }

    /// The frames of a tag that is played on its own, and not as a part of another. A tag with no count
    /// of repeats loops for ever, so only one round is listed: one pass, or two for ping-pong.
    fn frames_by_itself(self, all: &[Span]) -> Vec<usize> {
        let outer_runs_back = false;
        let depth = 0;
        let mut frames = self.frames(all, outer_runs_back, depth);
        if self.turns_back && self.repeats == 0 {
            // The last frame is dropped, because the next round starts with it.
            frames.pop();
        }
        frames
    }

    /// The frames of all this tag's passes. `outer_runs_back` says whether the tag that contains this
    /// one is running backwards. `depth` is how many tags contain this one.
    fn frames(self, all: &[Span], outer_runs_back: bool, depth: usize) -> Vec<usize> {
        let passes = match self.repeats {
            0 if self.turns_back => 2,
            0 => 1,
            count => count,
        };
        // A reversed tag inside a reversed tag runs forwards.
        let mut runs_back = self.starts_at_last != outer_runs_back;
        let mut frames = self.pass(all, runs_back, depth);
        for passes_done in 1..passes {
            // `MAX_FRAMES` does not stop the outermost tag's second pass, so that even a very long
            // ping-pong plays both ways.
            let must_go_on = depth == 0 && passes_done == 1;
            if frames.len() > MAX_FRAMES && !must_go_on {
                break;
            }
            if self.turns_back {
                runs_back = !runs_back;
            }
            let next = self.pass(all, runs_back, depth);
            // At a turn, one pass ends on the frame that starts the next. That frame is shown only once.
            let shares_frame = self.turns_back && next.first() == frames.last();
            let skipped = if shares_frame { 1 } else { 0 };
            frames.extend(&next[skipped..]);
        }
        frames
    }

    /// The frames of one pass.
    fn pass(self, all: &[Span], runs_back: bool, depth: usize) -> Vec<usize> {
        // A step is one frame, or all the frames of an inner tag. To run backwards, only the order of
        // the steps is reversed. An inner tag is given `runs_back`, and reverses its own frames.
        let mut steps = Vec::new();
        let mut frame_count = 0;
        let mut frame = self.first;
        while frame <= self.last {
            let has_room = depth < MAX_DEPTH && frame_count <= MAX_FRAMES;
            let step = match self.inner_tag_at(frame, all) {
                Some(inner) if has_room => {
                    // The loop goes on after the inner tag's end.
                    frame = inner.last;
                    inner.frames(all, runs_back, depth + 1)
                }
                _ => vec![frame],
            };
            frame += 1;
            frame_count += step.len();
            steps.push(step);
        }
        if runs_back {
            steps.reverse();
        }
        steps.concat()
    }

    /// The longest tag that starts at `frame` and lies inside this tag. A tag with exactly the same
    /// frames as this one does not count.
    fn inner_tag_at(self, frame: usize, all: &[Span]) -> Option<Span> {
        let is_too_long = |other: &Span| {
            let has_same_frames = other.first == self.first && other.last == self.last;
            has_same_frames || other.last > self.last
        };
        // `all` is sorted by first frame, and tags that start together have the longest first. So the
        // wanted tag follows those that start earlier, and those that start here but are too long.
        let comes_before = |it: &Span| it.first < frame || (it.first == frame && is_too_long(it));
        let index = all.partition_point(comes_before);
        all.get(index).copied().filter(|it| it.first == frame)
    }
}
