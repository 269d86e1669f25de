//! The kit's types and the store, with no window or process.

mod collections;
mod derive;
mod heap_migration;
mod history;
mod images;
mod migration;
mod model;
mod properties;
mod snapshots;
