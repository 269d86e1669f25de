//! Maps, read and drawn through the host's engine. Run these with `cargo test -p maps`.

mod bad_input;
mod cases;
mod grids;
mod ldtk_asking;
mod ldtk_drawing;
mod live;
mod solids;
mod support;
mod tiled_asking;
mod tiled_drawing;
mod tiled_files;
mod views;
