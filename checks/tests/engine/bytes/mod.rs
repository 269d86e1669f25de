//! The kit's types and the store, with no window or process.

mod collections;
mod derive;
mod history;
mod migration;
mod model;
mod properties;
mod snapshots;
