//! From a file's bytes to something that can be drawn or read.
//!
//! Whatever a decoder accepts is used. The watcher waits for a file that is still being written.

use std::borrow::Cow;
use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use image::buffer::ConvertBuffer;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use kit::UVec2;

use super::{MAX_DECODED, Sheet, aseprite};
use crate::text::Font;

/// A kind of asset.
pub trait Decode: Sized + Send + Sync + 'static {
    /// A longer file is decoded in the background, and is not there until that is done.
    const MAX_WHILE_WAITING: usize = usize::MAX;

    /// Fails if the file is of another kind, is too damaged, or is past a limit.
    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self>;
}

impl Decode for Sheet {
    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self> {
        if aseprite::is_aseprite(&bytes) {
            return aseprite::decode(&bytes);
        }
        let reader = ImageReader::new(Cursor::new(&bytes)).with_guessed_format()?;
        let Some(format) = reader.format().filter(|it| it.reading_enabled()) else {
            bail!(
                "it is {}, which cannot be drawn. Export it as PNG",
                format_name(&bytes)
            );
        };
        let mut decoder = reader.into_decoder()?;
        let size = Sheet::size_for(decoder.dimensions().into(), 1)?;
        check_size(decoder.total_bytes() as usize)?;
        if format == ImageFormat::Gif {
            return decode_gif(&bytes, size);
        }
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(match image {
            // `image` is not optimised in development, but what is generic in it is compiled here.
            DynamicImage::ImageRgb8(image) => image.convert(),
            other => other.into_rgba8(),
        }
        .into())
    }
}

fn decode_gif(bytes: &[u8], size: UVec2) -> Result<Sheet> {
    let (mut decoder, mut frames) = (GifDecoder::new(Cursor::new(bytes))?, Vec::new());
    decoder.set_limits(Default::default())?;
    for frame in decoder.into_frames().map_while(Result::ok) {
        frames.push(frame);
        Sheet::size_for(size, frames.len() as u32)?;
    }
    // Browsers show a frame that has no delay for a tenth of a second.
    let delays = frames
        .iter()
        .map(|it| std::time::Duration::from(it.delay()).as_secs_f32());
    let mut sheet = Sheet::blank(
        size,
        delays.map(|it| if it > 0.0 { it } else { 0.1 }).collect(),
    )?;
    for (index, frame) in frames.into_iter().enumerate() {
        sheet.set_frame(index, frame.buffer());
    }
    Ok(sheet)
}

impl Decode for Font {
    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self> {
        Self::new(bytes.into_owned())
    }
}

impl Decode for Vec<u8> {
    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self> {
        Ok(bytes.into_owned())
    }
}

impl Decode for String {
    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self> {
        let text = str::from_utf8(&bytes).context("it is not UTF-8 text; save it as UTF-8")?;
        Ok(kit::abi::tidy_text(text))
    }
}

/// What a file is, whatever its name says: `WEBP`, `M4A` and so on.
pub(super) fn format_name(bytes: &[u8]) -> String {
    infer::get(bytes).map_or("an unknown kind of file".to_owned(), |it| {
        it.extension().to_uppercase()
    })
}

pub(super) fn check_size(decoded: usize) -> Result<()> {
    ensure!(
        decoded <= MAX_DECODED,
        "decoded, it is over the limit of {} MiB",
        MAX_DECODED >> 20
    );
    Ok(())
}
