//! From a file's bytes to something that can be drawn or read.
//!
//! Whatever a decoder accepts is used. Nothing here checks that a file is complete, since the watcher
//! waits until a file has been written.

use std::borrow::Cow;
use std::io::Cursor;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use image::buffer::ConvertBuffer;
use image::codecs::gif::GifDecoder;
use image::{
    AnimationDecoder, DynamicImage, Frame, ImageDecoder, ImageFormat, ImageReader, Limits,
    RgbaImage,
};
use kit::UVec2;
use store::MIB;

use super::aseprite;
use super::limits::MAX_ASSET_BYTES;
use super::sheet::Sheet;
use crate::font::Font;

/// Browsers show a GIF's frame for this long if it has no delay.
const DEFAULT_GIF_SECONDS: f32 = 0.1;

/// A kind of asset.
pub trait Decode: Sized + Send + Sync + 'static {
    /// The most bytes that are decoded while the game waits. A longer file is decoded in the
    /// background, and cannot be used until that is done.
    const MAX_FOREGROUND_BYTES: usize = usize::MAX;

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
            let kind = format_name(&bytes);
            bail!("it is {kind}, which cannot be drawn. Export it as PNG");
        };
        let mut decoder = reader.into_decoder()?;
        // This fails if even one frame is too large. `decode_gif` checks that all of a GIF's frames fit.
        let frame_size = Sheet::size_for(decoder.dimensions().into(), 1)?;
        check_decoded_size(decoder.total_bytes() as usize)?;
        if format == ImageFormat::Gif {
            return decode_gif(&bytes, frame_size);
        }
        // A file's metadata may say that its pixels are to be turned or flipped, as a photo's often does.
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(Sheet::from(to_rgba(image)))
    }
}

fn to_rgba(image: DynamicImage) -> RgbaImage {
    match image {
        // The crate `image` is not optimised in development, so `into_rgba8` is slow. `convert` is
        // generic, so it is compiled and optimised with this crate.
        DynamicImage::ImageRgb8(image) => image.convert(),
        other => other.into_rgba8(),
    }
}

fn decode_gif(bytes: &[u8], frame_size: UVec2) -> Result<Sheet> {
    let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
    decoder.set_limits(Limits::default())?;
    let mut frames = Vec::new();
    // A damaged frame ends the animation, and the frames before it are used.
    for frame in decoder.into_frames().map_while(Result::ok) {
        frames.push(frame);
        // This is called only as a check. It fails once there are too many frames for one sheet, which
        // stops the loop before the frames fill the memory.
        Sheet::size_for(frame_size, frames.len() as u32)?;
    }
    let durations = frames.iter().map(seconds_shown).collect();
    let mut sheet = Sheet::blank(frame_size, durations)?;
    for (index, frame) in frames.into_iter().enumerate() {
        sheet.set_frame(index, frame.buffer());
    }
    Ok(sheet)
}

fn seconds_shown(frame: &Frame) -> f32 {
    let delay = Duration::from(frame.delay()).as_secs_f32();
    if delay > 0.0 {
        delay
    } else {
        DEFAULT_GIF_SECONDS
    }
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

/// A file's format, such as `WEBP` or `M4A`, judged by its content and not by its name.
pub(super) fn format_name(bytes: &[u8]) -> String {
    match infer::get(bytes) {
        Some(kind) => kind.extension().to_uppercase(),
        None => "an unknown kind of file".to_owned(),
    }
}

/// Fails if an asset of this many bytes is too large.
pub(super) fn check_decoded_size(decoded_bytes: usize) -> Result<()> {
    let limit_in_mib = MAX_ASSET_BYTES / MIB;
    ensure!(
        decoded_bytes <= MAX_ASSET_BYTES,
        "decoded, it is over the limit of {limit_in_mib} MiB"
    );
    Ok(())
}
