//! From a file's bytes to something that can be drawn, played or read.

use std::borrow::Cow;
use std::io::Cursor;

use anyhow::{Context, Result, anyhow, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use symphonia::core::errors::Error as SoundError;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::{MAX_DECODED, MAX_SIDE};
use crate::text::Font;

/// A decoded sound.
#[derive(Default)]
pub struct Clip {
    /// Frames a second.
    pub rate: u32,
    /// Left and right.
    pub frames: Vec<[i16; 2]>,
}

/// A kind of asset.
pub trait Decode: Sized + Send + Sync + 'static {
    /// A longer file is decoded in the background, and is not there until that is done.
    const MAX_WHILE_WAITING: usize = usize::MAX;

    /// Fails if the file is of another kind, is not whole, or is past a limit.
    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self>;
}

impl Decode for RgbaImage {
    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self> {
        let reader = ImageReader::new(Cursor::new(&bytes)).with_guessed_format()?;
        let format = reader.format().context("it is not a PNG or a JPEG")?;
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        ensure!(
            width.max(height) <= MAX_SIDE,
            "it is {width} by {height}, and the limit is {MAX_SIDE} pixels a side"
        );
        check_size(decoder.total_bytes() as usize)?;
        // The JPEG decoder would paint the missing part grey. Scan data never holds these markers.
        let last = |marker: u8| bytes.array_windows().rposition(|it| *it == [0xff, marker]);
        ensure!(
            format != ImageFormat::Jpeg || last(0xd9) > last(0xda),
            "it is cut short"
        );
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image.into_rgba8())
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
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut lines: Vec<_> = text.split(['\n', '\r']).collect();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        Ok(lines.join("\n"))
    }
}

impl Decode for Clip {
    const MAX_WHILE_WAITING: usize = 64 << 10;

    fn decode(bytes: Cow<'static, [u8]>) -> Result<Self> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let format = symphonia::default::get_probe().probe(
            &Default::default(),
            stream,
            Default::default(),
            Default::default(),
        );
        let mut format = format.context("it is not a whole WAV, Ogg Vorbis or MP3")?;
        let track = format
            .default_track(TrackType::Audio)
            .context("it has no sound")?;
        let (id, promised) = (track.id, track.num_frames);
        let codec = track
            .codec_params
            .as_ref()
            .and_then(|it| it.audio())
            .context("it has no sound")?;
        let mut decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;

        let (mut clip, mut samples) = (Self::default(), Vec::<i16>::new());
        loop {
            let packet = match format.next_packet() {
                Ok(Some(packet)) if packet.track_id != id => continue,
                Ok(Some(packet)) => packet,
                // A WAV that was streamed to its file does not know its own length.
                Err(SoundError::IoError(_)) if promised.is_none() && !clip.frames.is_empty() => {
                    break;
                }
                Err(SoundError::IoError(_)) => return Err(anyhow!("it is cut short")),
                Err(other) => return Err(other.into()),
                Ok(None) => break,
            };
            let decoded = decoder.decode(&packet)?;
            decoded.copy_to_vec_interleaved(&mut samples);
            let channels = decoded.spec().channels().count().max(1);
            clip.rate = decoded.spec().rate();
            clip.frames.extend(
                samples
                    .chunks_exact(channels)
                    .map(|it| [it[0], it[1 % channels]]),
            );
            check_size(size_of_val(&clip.frames[..]))?;
        }
        // An MP3's length may be an estimate, so this leaves some slack.
        let is_whole =
            promised.is_none_or(|promised| clip.frames.len() as u64 >= promised - promised / 10);
        ensure!(is_whole && !clip.frames.is_empty(), "it is cut short");
        Ok(clip)
    }
}

fn check_size(decoded: usize) -> Result<()> {
    ensure!(
        decoded <= MAX_DECODED,
        "decoded, it is over the limit of {} MiB",
        MAX_DECODED >> 20
    );
    Ok(())
}
