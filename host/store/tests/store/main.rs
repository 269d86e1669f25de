//! The kit's types and the store, with no window or process.

mod between;
mod chains;
mod collections;
mod compare;
mod derive;
mod fixed_containers;
mod heap_migration;
mod history;
mod images;
mod keys;
mod migration;
mod old_values;
mod players;
mod properties;
mod recordings;
mod reloads;
mod risks;

// What those are written with.
mod game;
mod layouts;
mod model;
mod run;
