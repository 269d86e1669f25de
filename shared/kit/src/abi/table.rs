//! Turns a list of callbacks into everything that would otherwise have to be kept in step with it.

/// For each `name => Variant { argument: Type }` this makes:
///
/// - a function pointer in the `#[repr(C)]` table, and the function that it points to;
/// - the method `Host::name`, which the game's side calls;
/// - a variant of the enum, which the host's side must match;
/// - its share of the fingerprint.
macro_rules! callbacks {
    (
        $(#[$enum_doc:meta])*
        enum $decoded:ident in $table:ident, as $field:ident, by $receive:ident($group:expr) {$(
            $(#[$doc:meta])*
            $name:ident => $variant:ident { $($argument:ident: $ty:ty),* $(,)? }
        )*}
    ) => {
        $(#[$enum_doc])*
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub enum $decoded<'a> {$(
            $(#[$doc])*
            $variant { $($argument: &'a $ty),* },
        )*}

        #[repr(C)]
        pub(super) struct $table {$(
            $name: for<'a> unsafe extern "C" fn(&'a Host, $($argument: Bytes),*) -> Bytes<'a>,
        )*}

        const _: () = {
            #[allow(non_camel_case_types)]
            enum Id { $($name),* }

            impl<'a> $decoded<'a> {
                /// Rebuilds a callback from what a [`Receiver`] got, or refuses what is malformed.
                #[inline(always)]
                pub fn decode(id: u32, mut next: impl FnMut() -> Option<&'a [u8]>) -> Option<Self> {
                    $(if id == Id::$name as u32 {
                        return Some(Self::$variant { $($argument: <$ty>::from_bytes(next()?)?),* });
                    })*
                    None
                }
            }

            impl $table {
                pub(super) const TEXT: &str = stringify!($($name($($argument: $ty),*))*);
                pub(super) const SHAPES: &[&Shape] = &[$($(<$ty as Argument>::SHAPE,)*)*];

                pub(super) const fn to<R: Receiver>() -> Self {
                    $(unsafe extern "C" fn $name<'a, R: Receiver>(
                        host: &'a Host,
                        $($argument: Bytes),*
                    ) -> Bytes<'a> {
                        let arguments = [$($argument.get().unwrap_or_default()),*];
                        // SAFETY: `Host::new` paired this table with an `R` that it borrows, and a
                        // `Host` stays on one thread. Its caller promised that answers last.
                        unsafe {
                            let receiver = &mut *host.receiver.cast::<R>();
                            let answer = $receive(receiver, $group, Id::$name as u32, &arguments);
                            Bytes::new(answer.map(|bytes| &*(&raw const *bytes)))
                        }
                    })*
                    Self { $($name: $name::<R>),* }
                }
            }
        };

        impl Host<'_> {$(
            $(#[$doc])*
            #[inline]
            pub fn $name(&self, $($argument: &$ty),*) -> Option<&[u8]> {
                let callback = self.callbacks.$field.$name;
                // SAFETY: the callback is from this host's own table.
                unsafe { callback(self, $(Bytes::new(Some($argument.to_bytes()))),*) }.get()
            }
        )*}
    };
}

pub(super) use callbacks;

use super::{Group, Receiver};

/// Passes on a callback that has no answer.
#[inline(always)]
pub(super) fn record<'a>(
    to: &'a mut impl Receiver,
    group: Group,
    id: u32,
    with: &[&[u8]],
) -> Option<&'a [u8]> {
    to.record(group, id, with);
    None
}

/// Passes on a question.
pub(super) fn ask<'a>(
    to: &'a mut impl Receiver,
    (): (),
    id: u32,
    with: &[&[u8]],
) -> Option<&'a [u8]> {
    to.question(id, with)
}
