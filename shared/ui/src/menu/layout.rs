//! Where the parts of a menu are. `update` and `draw` both go by this, so they agree.
//!
//! No text is measured here, so a menu behaves the same with any font, and in a unit test.

use kit::prelude::*;

use super::Menu;
use crate::Look;

// These are in the look's units; see `Look::unit`.
const WIDTH: f32 = 220.0;
const ROW_HEIGHT: f32 = 14.0;
const TITLE_HEIGHT: f32 = 24.0;
const PADDING: f32 = 4.0;
const MARGIN: f32 = 6.0;
const BAR_WIDTH: f32 = 2.0;

/// The share of a row's width that goes to its value, if the row has a label too.
const VALUE_SHARE: f32 = 0.5;

#[derive(Clone, Copy)]
pub struct Layout {
    pub screen: Vec2,
    /// How many pixels one of the look's units is.
    pub unit: f32,
    pub panel: Rect,
    /// The part of the panel that shows rows.
    pub list: Rect,
    pub row_height: f32,
    /// How many rows the menu has, in view or not.
    count: usize,
    is_right_to_left: bool,
}

impl Menu {
    pub(super) fn layout(&self, look: &Look, screen: Vec2) -> Layout {
        let unit = look.unit(screen);
        let row_height = (ROW_HEIGHT * unit).round().max(1.0);
        let padding = (PADDING * unit).round();
        let panel = look.area.unwrap_or_else(|| {
            let title_units = if self.title.is_empty() {
                0.0
            } else {
                TITLE_HEIGHT
            };
            let title_height = title_units * unit;
            let room = screen - 2.0 * MARGIN * unit - vec2(0.0, title_height);
            let rows_that_fit = ((room.y - 2.0 * padding) / row_height).floor();
            let rows = rows_that_fit.min(self.count as f32).max(1.0);
            let size = vec2(room.x.min(WIDTH * unit), rows * row_height + 2.0 * padding);
            // The panel and the title above it are centred together.
            let top_left = (screen - size + vec2(0.0, title_height)) / 2.0;
            Rect::at(top_left.round(), size.round())
        });
        Layout {
            screen,
            unit,
            panel,
            list: panel.grown(-padding),
            row_height,
            count: self.count,
            is_right_to_left: self.is_right_to_left,
        }
    }
}

impl Layout {
    pub fn rows_in_view(&self) -> f32 {
        (self.list.height / self.row_height).max(1.0)
    }

    /// The most rows that could show at once. This is asked while the game is still listing its rows, so
    /// the panel may yet grow. It therefore assumes a list as tall as the screen.
    pub fn max_rows_in_view(&self) -> usize {
        let height = self.screen.y.max(self.list.height);
        // One more, since rows may be partly in view at both the top and the bottom.
        (height / self.row_height).ceil() as usize + 1
    }

    /// How far the list can be scrolled, in rows. This is 0 if all the rows fit.
    pub fn max_scroll(&self) -> f32 {
        (self.count as f32 - self.rows_in_view()).max(0.0)
    }

    /// Where the title goes, above the panel.
    pub fn title(&self) -> Rect {
        let height = TITLE_HEIGHT * self.unit;
        let width = self.screen.x - 2.0 * MARGIN * self.unit;
        let center = vec2(self.panel.center().x, self.panel.y - height / 2.0);
        Rect::centered(center, vec2(width, height))
    }

    /// Where a row is, when the list has been scrolled by `scroll` rows.
    pub fn row(&self, index: usize, scroll: f32) -> Rect {
        let top = ((index as f32 - scroll) * self.row_height).round();
        let mut row = Rect::new(
            self.list.x,
            self.list.y + top,
            self.list.width,
            self.row_height,
        );
        if self.max_scroll() > 0.0 {
            // Leave room for the scroll bar, and for a gap of the same width.
            row.width -= 2.0 * BAR_WIDTH * self.unit;
        }
        self.mirrored(row, self.list)
    }

    /// The index of the row at a point.
    pub fn row_at(&self, point: Vec2, scroll: f32) -> Option<usize> {
        let index = ((point.y - self.list.y) / self.row_height + scroll) as usize;
        let is_on_a_row = self.list.contains(point) && index < self.count;
        is_on_a_row.then_some(index)
    }

    /// The part of a row that has its label and its value.
    pub fn content(&self, row: Rect) -> Rect {
        let inset = (PADDING * self.unit).round();
        Rect::new(row.x + inset, row.y, row.width - 2.0 * inset, row.height)
    }

    /// The part of a row that has its value. With no label, the value gets all of [`Self::content`].
    pub fn value(&self, row: Rect, label: &str) -> Rect {
        let content = self.content(row);
        if label.is_empty() {
            return content;
        }
        self.end_of(content, (content.width * VALUE_SHARE).round())
    }

    /// The right end of an area, or its left end if the menu reads from right to left.
    pub fn end_of(&self, area: Rect, width: f32) -> Rect {
        let end = Rect::new(area.right() - width, area.y, width, area.height);
        self.mirrored(end, area)
    }

    /// The left end of an area, or its right end if the menu reads from right to left.
    pub fn start_of(&self, area: Rect, width: f32) -> Rect {
        self.mirrored(Rect { width, ..area }, area)
    }

    /// How far along an area a point is, from 0.0 to 1.0, in the direction that the menu reads.
    pub fn fraction_along(&self, area: Rect, point: Vec2) -> f32 {
        let from_left = ((point.x - area.x) / area.width.max(1.0)).clamp(0.0, 1.0);
        if self.is_right_to_left {
            1.0 - from_left
        } else {
            from_left
        }
    }

    /// The track of the scroll bar, or `None` if all the rows fit.
    pub fn bar(&self) -> Option<Rect> {
        let bar = self.end_of(self.list, BAR_WIDTH * self.unit);
        (self.max_scroll() > 0.0).then_some(bar)
    }

    /// The part of the scroll bar that moves.
    pub fn thumb(&self, bar: Rect, scroll: f32) -> Rect {
        let share = self.rows_in_view() / self.count as f32;
        let height = (bar.height * share).max(self.row_height / 2.0).round();
        let top = (bar.height - height) * scroll / self.max_scroll();
        Rect::new(bar.x, bar.y + top.round(), bar.width, height)
    }

    /// Flips a part to the other side of the whole, if the menu reads from right to left.
    fn mirrored(&self, part: Rect, whole: Rect) -> Rect {
        if !self.is_right_to_left {
            return part;
        }
        // The gap that was to the right of the part is now to its left.
        let gap = whole.right() - part.right();
        let x = whole.x + gap;
        Rect { x, ..part }
    }
}
