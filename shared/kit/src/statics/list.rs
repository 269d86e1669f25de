//! Finds every `#[live_static]` in the library. The linker gathers them all into one slice, `DECLARED`.

use super::Declared;

#[allow(missing_docs)]
#[linkme::distributed_slice]
pub static DECLARED: [Declared];

pub(super) fn all() -> Vec<&'static Declared> {
    DECLARED.iter().collect()
}

/// Defines a static `Declared`, and adds it to `DECLARED`. `#[live_static]` expands to a call of this.
#[doc(hidden)]
#[macro_export]
macro_rules! list_static {
    ($name:ident = $declared:expr) => {
        #[$crate::linkme::distributed_slice($crate::statics::DECLARED)]
        #[linkme(crate = $crate::linkme)]
        static $name: $crate::statics::Declared = $declared;
    };
}
