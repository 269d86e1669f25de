//! `Live` for `String`, `Option`, `Duration`, `Box`, `Vec` and `VecDeque`.
//!
//! The kit cannot know how most of these lie in memory, so their shapes hold functions. `visit` or
//! `slices` shows the kit a value's parts, and `build` makes a value from parts and writes it to `out`.

use std::collections::VecDeque;
use std::time::Duration;

use super::address;
use crate::live::{Field, Form, Heap, Kind, Live, Shape, Slice, Variant};

// SAFETY: the kit reads and writes a value of the kind `Heap::String` as a `String`.
unsafe impl Live for String {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>("String", Kind::Heap(Heap::String));

    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}

// SAFETY: `visit` and `build` both agree with the list `variants`.
unsafe impl<T: Live> Live for Option<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Option",
        Kind::Opaque {
            form: Form::Option,
            // Each variant has a name, a tag and fields. `Some`'s one field is named "0", as in a
            // tuple. Its offset is not used.
            variants: &[
                Variant::new("None", 0, &[]),
                Variant::new("Some", 1, &[Field::of::<T>("0", 0)]),
            ],
            visit: |option, visitor| {
                // SAFETY: the kit passes a value of this type.
                let option = unsafe { &*option.cast::<Self>() };
                // The visitor takes the variant's position, and the addresses of its fields.
                match option {
                    None => visitor(0, &[]),
                    Some(item) => visitor(1, &[address(item)]),
                }
            },
            build: |out, position, parts| {
                let option = match position {
                    0 => None,
                    // SAFETY: the one part of `Some` is a `T`.
                    _ => Some(unsafe { parts.take::<T>() }),
                };
                // SAFETY: the kit passes room for a value of this type.
                unsafe { out.cast::<Self>().write(option) };
            },
        },
    );

    #[inline]
    fn fresh() -> Self {
        None
    }
}

// SAFETY: `visit` and `build` both agree with the listed fields, and any two numbers give a duration.
unsafe impl Live for Duration {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Duration",
        Kind::Opaque {
            form: Form::Struct,
            // An opaque struct has one variant, with no name. Its fields' offsets are not used.
            variants: &[Variant::new(
                "",
                0,
                &[Field::of::<u64>("secs", 0), Field::of::<u32>("nanos", 0)],
            )],
            visit: |duration, visitor| {
                // SAFETY: the kit passes a value of this type.
                let duration = unsafe { *duration.cast::<Self>() };
                let secs = duration.as_secs();
                let nanos = duration.subsec_nanos();
                // The 0 is the position of the only variant.
                visitor(0, &[address(&secs), address(&nanos)]);
            },
            build: |out, _, parts| {
                // SAFETY: the first part is a `u64`.
                let secs = unsafe { parts.take::<u64>() };
                // SAFETY: the second part is a `u32`.
                let nanos = unsafe { parts.take::<u32>() };
                // The inspector can set `nanos` to more than a second. `Duration::new(secs, nanos)` would
                // then panic if the total overflowed.
                let duration = Self::from_secs(secs).saturating_add(Self::new(0, nanos));
                // SAFETY: the kit passes room for a value of this type.
                unsafe { out.cast::<Self>().write(duration) };
            },
        },
    );

    #[inline]
    fn fresh() -> Self {
        Self::ZERO
    }
}

// SAFETY: a `Box` of a sized type is documented to be one pointer, to memory from the global
// allocator, which is how `Heap::Box` is read and written.
unsafe impl<T: Live> Live for Box<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Box",
        Kind::Heap(Heap::Box {
            item: T::live_shape,
        }),
    );

    #[inline]
    fn fresh() -> Self {
        Self::new(T::fresh())
    }
}

// SAFETY: `slices` gives `T`s, and `build` takes them.
unsafe impl<T: Live> Live for Vec<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Vec",
        Kind::Heap(Heap::List {
            item: T::live_shape,
            slices: |vec| {
                // SAFETY: the kit passes a value of this type.
                let vec = unsafe { &*vec.cast::<Self>() };
                // A list is given as two slices for the sake of `VecDeque`. For a `Vec`, the second
                // slice is empty.
                [Slice::of::<T>(vec), Slice::of::<T>(&[])]
            },
            build: |out, len, parts| {
                // SAFETY: the parts are this many `T`s.
                let items = unsafe { parts.take_items::<T>(len) };
                // SAFETY: the kit passes room for a value of this type.
                unsafe { out.cast::<Self>().write(items) };
            },
        }),
    );

    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}

// SAFETY: `slices` gives `T`s, and `build` takes them.
unsafe impl<T: Live> Live for VecDeque<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "VecDeque",
        Kind::Heap(Heap::List {
            item: T::live_shape,
            slices: |deque| {
                // SAFETY: the kit passes a value of this type.
                let deque = unsafe { &*deque.cast::<Self>() };
                let (front, back) = deque.as_slices();
                [Slice::of(front), Slice::of(back)]
            },
            build: |out, len, parts| {
                // SAFETY: the parts are this many `T`s.
                let deque = Self::from(unsafe { parts.take_items::<T>(len) });
                // SAFETY: the kit passes room for a value of this type.
                unsafe { out.cast::<Self>().write(deque) };
            },
        }),
    );

    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}
