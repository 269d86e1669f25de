//! Finds every live static in a WebAssembly module. As the module starts, each static adds itself to a
//! list that the crate `inventory` keeps.

use super::Declared;

/// One static's entry in the list.
#[allow(missing_docs)]
pub struct Listed {
    pub declared: &'static Declared,
}

inventory::collect!(Listed);

pub(super) fn all() -> Vec<&'static Declared> {
    let listed = inventory::iter::<Listed>.into_iter();
    listed.map(|it| it.declared).collect()
}

/// Defines a static `Declared`, and adds it to the list. `#[live_static]` expands to a call of this.
#[doc(hidden)]
#[macro_export]
macro_rules! list_static {
    ($name:ident = $declared:expr) => {
        static $name: $crate::statics::Declared = $declared;
        $crate::inventory::submit!($crate::statics::Listed { declared: &$name });
    };
}
