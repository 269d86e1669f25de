//! The list of every `tune!` in the library, through which the host sets their values.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use super::Tunable;
use crate::abi::{Bytes, Host};

/// Every `tune!` in the library, whether or not it has run. The linker gathers them.
#[doc(hidden)]
#[cfg(not(target_arch = "wasm32"))]
#[linkme::distributed_slice]
pub static TUNABLES: [Site];

/// Only a shipped game runs on the web, and a shipped game has no tunables.
#[cfg(target_arch = "wasm32")]
const TUNABLES: &[Site] = &[];

/// One `tune!` in the source. A macro cannot know the literal's type, so the host is given the literal's
/// source text instead of its value.
#[doc(hidden)]
pub struct Site {
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub literal: &'static str,
    /// The source text of its slider's range, or empty if it has none.
    pub range: &'static str,
    pub setting: Setting,
}

/// What the host has put in place of a literal. The host packs a value of any type into one integer,
/// and `Tunable::from_setting` unpacks it.
#[doc(hidden)]
pub struct Setting {
    /// How to read `bits`: one of `UNSET`, `UNSIGNED` and `NEGATIVE`.
    form: AtomicU8,
    bits: AtomicU64,
    /// The name of the tunable's type, such as `u8`, if that is an integer type. It is set when the
    /// game first reads the tunable.
    integer: OnceLock<&'static str>,
}

/// The host has set nothing, so the literal is used.
const UNSET: u8 = 0;
/// The host's integer is zero or more, so `bits` is read as a `u64`.
const UNSIGNED: u8 = 1;
/// The host's integer is below zero, so `bits` is read as an `i64`.
const NEGATIVE: u8 = 2;

/// Whether some tunable's integer type has become known since the host was last told.
static HAS_NEW_TYPE: AtomicBool = AtomicBool::new(false);

impl Setting {
    pub const fn unset() -> Self {
        Self {
            form: AtomicU8::new(UNSET),
            bits: AtomicU64::new(0),
            integer: OnceLock::new(),
        }
    }

    /// Returns the value that the host has set, or `literal` if the host has set none.
    #[inline]
    pub fn or<T: Tunable>(&self, literal: T) -> T {
        if let Some(integer) = T::INTEGER {
            self.note_type(integer);
        }
        match self.form.load(Relaxed) {
            UNSET => literal,
            UNSIGNED => T::from_setting(self.bits.load(Relaxed).into()),
            // The only form that is left is `NEGATIVE`.
            _ => T::from_setting(self.bits.load(Relaxed).cast_signed().into()),
        }
    }

    fn set(&self, setting: Option<i128>) {
        let form = match setting {
            None => UNSET,
            Some(0..) => UNSIGNED,
            Some(_) => NEGATIVE,
        };
        // There is no atomic `i128`. So only the low 64 bits are kept, and `form` records the sign.
        let low_bits = setting.unwrap_or(0) as u64;
        self.bits.store(low_bits, Relaxed);
        self.form.store(form, Relaxed);
    }

    fn note_type(&self, integer: &'static str) {
        if self.integer.get().is_none() {
            let _ = self.integer.set(integer);
            HAS_NEW_TYPE.store(true, Relaxed);
        }
    }
}

/// Tells the host of every tunable.
pub(crate) fn describe(host: &Host) {
    for site in TUNABLES {
        host.tunable(site.name, site.file, &site.line, site.literal, site.range);
    }
}

/// Tells the host the type of each integer tunable that has been read so far. Does nothing if no new
/// type has become known since the last report.
pub(crate) fn report_types(host: &Host) {
    let has_new_type = HAS_NEW_TYPE.swap(false, Relaxed);
    if !has_new_type {
        return;
    }
    for site in TUNABLES {
        if let Some(integer) = site.setting.integer.get() {
            host.tunable_type(site.name, integer);
        }
    }
}

/// Sets every tunable, in the order in which [`describe`] listed them. Each setting is a
/// little-endian `i128`, or is `None` if the literal is to be used.
pub(crate) fn apply_settings(settings: &[Bytes]) {
    for (site, setting) in TUNABLES.iter().zip(settings) {
        let bytes: Option<[u8; 16]> = setting.get().and_then(|it| it.try_into().ok());
        let number = bytes.map(i128::from_le_bytes);
        site.setting.set(number);
    }
}
