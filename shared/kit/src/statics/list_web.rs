//! Finds every live static in a WebAssembly module. Each adds itself to a list as the module starts.

use super::Declared;

#[allow(missing_docs)]
pub struct Listed(pub &'static Declared);

inventory::collect!(Listed);

pub(super) fn all() -> Vec<&'static Declared> {
    inventory::iter::<Listed>
        .into_iter()
        .map(|it| it.0)
        .collect()
}

#[doc(hidden)]
#[macro_export]
macro_rules! list_static {
    ($name:ident = $declared:expr) => {
        static $name: $crate::statics::Declared = $declared;
        $crate::inventory::submit!($crate::statics::Listed(&$name));
    };
}
