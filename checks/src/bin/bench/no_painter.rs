//! A painter that leaves out the driver's share of a frame.

use host_core::paint::{DrawList, Painter, ShaderId, TextureId, UniformSlot};
use image::RgbaImage;
use shared::UVec2;

pub struct NoPainter;

impl Painter for NoPainter {
    fn create_texture(&mut self, _: TextureId, _: UVec2) -> anyhow::Result<()> {
        Ok(())
    }

    fn upload(&mut self, _: TextureId, _: UVec2, _: &RgbaImage) {}

    fn free_texture(&mut self, _: TextureId) {}

    fn compile(&mut self, _: ShaderId, _: &str) -> Result<Vec<UniformSlot>, String> {
        Ok(Vec::new())
    }

    fn paint(&mut self, list: &DrawList) {
        std::hint::black_box(list);
    }

    fn read(&mut self, _: TextureId) -> RgbaImage {
        RgbaImage::default()
    }
}
