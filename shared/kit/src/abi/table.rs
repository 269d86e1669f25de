//! The `callbacks!` macro. It makes three things from one list of callbacks, so that they always agree:
//! a table of function pointers, the methods that the game calls, and an enum for the host to match.
//!
//! Despite its name, a `Host` value is the game's side of the table. The host's side is a `Receiver`.

use super::{Group, Receiver};

/// For each `name => Variant { argument: Type }` this makes:
///
/// - a function pointer in the `#[repr(C)]` table, and the function that it points to;
/// - the method `Host::name`, which the game's side calls;
/// - a variant of the enum, which the host's side must match;
/// - an entry in `TEXT` with the callback's signature, and entries in `SHAPES` with its arguments'
///   layouts. The interface's fingerprint is made from these two constants.
///
/// Each list has a heading, such as `enum Action in Actions, as actions, by record(Group::Action)`:
///
/// - `Action` is the enum;
/// - `Actions` is the table's struct;
/// - `actions` is the field of `Callbacks` that holds the table;
/// - [`record`] is the function that passes each call on to the `Receiver`, and `Group::Action` tells the
///   `Receiver` which list the call is from.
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

        // This block only gives `Id` a scope of its own, so that each list can use that name.
        const _: () = {
            /// Numbers the callbacks in the order of their list.
            #[allow(non_camel_case_types)]
            enum Id { $($name),* }

            impl<'a> $decoded<'a> {
                /// Rebuilds a callback from the id and the arguments that a [`Receiver`] got. Returns
                /// `None` if the id is unknown, or if an argument is missing or malformed.
                #[inline(always)]
                pub fn decode(
                    id: u32,
                    mut next_argument: impl FnMut() -> Option<&'a [u8]>,
                ) -> Option<Self> {
                    $(if id == Id::$name as u32 {
                        return Some(Self::$variant {
                            $($argument: {
                                let bytes = next_argument()?;
                                <$ty>::from_bytes(bytes)?
                            }),*
                        });
                    })*
                    None
                }
            }

            impl $table {
                pub(super) const TEXT: &str = stringify!($($name($($argument: $ty),*))*);
                pub(super) const SHAPES: &[&Shape] = &[$($(<$ty as Argument>::SHAPE,)*)*];

                /// Makes a table whose functions pass each call on to a receiver of type `R`.
                pub(super) const fn leading_to<R: Receiver>() -> Self {
                    $(
                    /// # Safety
                    ///
                    /// `host` must have been made by `Host::new` with an `R`.
                    unsafe extern "C" fn $name<'a, R: Receiver>(
                        host: &'a Host,
                        $($argument: Bytes),*
                    ) -> Bytes<'a> {
                        let arguments = [$($argument.get().unwrap_or_default()),*];
                        // SAFETY: `Host::new` paired this table with an `R` that the `Host` borrows.
                        // A `Host` stays on one thread, so nothing else is using that `R`.
                        let receiver = unsafe { &mut *host.receiver.cast::<R>() };
                        let answer = $receive(receiver, $group, Id::$name as u32, &arguments);
                        // SAFETY: `Host::new`'s caller promised that answers last as long as the `Host`.
                        unsafe { Bytes::unbounded(answer) }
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
                // SAFETY: the callback is from this `Host`'s own table.
                let answer = unsafe { callback(self, $(Bytes::new(Some($argument.to_bytes()))),*) };
                answer.get()
            }
        )*}
    };
}

pub(super) use callbacks;

/// Passes on a drawing or an action. These have no answer, so the result is always `None`.
#[inline(always)]
pub(super) fn record<'a>(
    receiver: &'a mut impl Receiver,
    group: Group,
    id: u32,
    arguments: &[&[u8]],
) -> Option<&'a [u8]> {
    receiver.record(group, id, arguments);
    None
}

/// Passes on a question. It has the same parameters as [`record`], so that the macro can call either.
pub(super) fn ask<'a>(
    receiver: &'a mut impl Receiver,
    _no_group: (),
    id: u32,
    arguments: &[&[u8]],
) -> Option<&'a [u8]> {
    receiver.question(id, arguments)
}
