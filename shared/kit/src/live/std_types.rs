//! `Live` for the types of `std` that have a layout of their own choosing, or own memory.
//!
//! The closures here are sound for one reason: the writer passes a valid value of the type that the
//! shape describes, and the reader passes room for one, with the parts that the shape names.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::time::Duration;

use super::{Field, Form, Heap, Is, Kind, LiveValue, Parts, Shape, Slice, Variant};

macro_rules! live {
    ($name:ident $([$($bounds:tt)*] $(<$($argument:ty),*>)?)?, is_copy: $is_copy:literal, $kind:expr) => {
        // SAFETY: values are only taken apart and built through the type's own safe methods.
        unsafe impl<$($($bounds)*)?> LiveValue for $name $($(<$($argument),*>)?)? {
            const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(stringify!($name), $kind);
            type Plain = Is<$is_copy>;

            #[inline]
            fn starting_value() -> Self {
                Self::default()
            }
        }
    };
}

live!(String, is_copy: false, Kind::Heap(Heap::String));

live!(Option [T: LiveValue] <T>, is_copy: true, Kind::Opaque {
    form: Form::Option,
    variants: &[variant("None", 0, &[]), variant("Some", 1, &[Field::of::<T>("0", 0)])],
    visit: |option, visitor| match unsafe { &*option.cast::<Self>() } {
        None => visitor(0, &[]),
        Some(item) => visitor(1, &[address(item)]),
    },
    build: |out, position, parts| unsafe {
        out.cast::<Self>().write(if position == 0 { None } else { Some(parts.take()) });
    },
});

live!(Duration, is_copy: true, Kind::Opaque {
    form: Form::Struct,
    variants: &[variant("", 0, &[Field::of::<u64>("secs", 0), Field::of::<u32>("nanos", 0)])],
    visit: |duration, visitor| {
        let duration = unsafe { *duration.cast::<Self>() };
        visitor(0, &[address(&duration.as_secs()), address(&duration.subsec_nanos())]);
    },
    build: |out, _, parts| unsafe {
        let (secs, nanos) = (parts.take::<u64>(), parts.take::<u32>());
        out.cast::<Self>().write(Self::from_secs(secs).saturating_add(Self::new(0, nanos)));
    },
});

live!(Vec [T: LiveValue] <T>, is_copy: false, Kind::Heap(Heap::List {
    item: T::live_shape,
    slices: |vec| [slice(unsafe { &*vec.cast::<Self>() }), slice::<T>(&[])],
    build: |out, len, parts| unsafe { out.cast::<Self>().write(vec(len, parts)) },
}));

live!(VecDeque [T: LiveValue] <T>, is_copy: false, Kind::Heap(Heap::List {
    item: T::live_shape,
    slices: |deque| {
        let (front, back) = unsafe { &*deque.cast::<Self>() }.as_slices();
        [slice(front), slice(back)]
    },
    build: |out, len, parts| unsafe { out.cast::<Self>().write(vec(len, parts).into()) },
}));

macro_rules! map {
    (is_sorted: $is_sorted:literal) => {
        Kind::Heap(Heap::Table {
            key: K::live_shape,
            value: Some(V::live_shape),
            is_sorted: $is_sorted,
            pairs: |map, pairs| {
                let entries = unsafe { &*map.cast::<Self>() }.iter();
                pairs.extend(entries.map(|(key, value)| [address(key), address(value)]));
            },
            build: |out, len, parts| unsafe {
                let mut map = Self::default();
                for _ in 0..len {
                    map.insert(parts.take(), parts.take());
                }
                out.cast::<Self>().write(map);
            },
        })
    };
}

macro_rules! set {
    (is_sorted: $is_sorted:literal) => {
        Kind::Heap(Heap::Table {
            key: K::live_shape,
            value: None,
            is_sorted: $is_sorted,
            pairs: |set, pairs| {
                let keys = unsafe { &*set.cast::<Self>() }.iter();
                pairs.extend(keys.map(|key| [address(key); 2]));
            },
            build: |out, len, parts| unsafe {
                let mut set = Self::default();
                for _ in 0..len {
                    set.insert(parts.take());
                }
                out.cast::<Self>().write(set);
            },
        })
    };
}

live!(BTreeMap [K: LiveValue + Ord, V: LiveValue] <K, V>, is_copy: false, map!(is_sorted: true));
live!(BTreeSet [K: LiveValue + Ord] <K>, is_copy: false, set!(is_sorted: true));
live!(
    HashMap [K: LiveValue + Eq + Hash, V: LiveValue, S: BuildHasher + Default + 'static] <K, V, S>,
    is_copy: false,
    map!(is_sorted: false)
);
live!(
    HashSet [K: LiveValue + Eq + Hash, S: BuildHasher + Default + 'static] <K, S>,
    is_copy: false,
    set!(is_sorted: false)
);

// SAFETY: a `Box` of a sized type is documented to be one pointer, to memory from the global
// allocator, which is how `Heap::Box` is read and written.
unsafe impl<T: LiveValue> LiveValue for Box<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Box",
        Kind::Heap(Heap::Box {
            item: T::live_shape,
        }),
    );
    type Plain = Is<false>;

    #[inline]
    fn starting_value() -> Self {
        Self::new(T::starting_value())
    }
}

const fn variant(name: &'static str, discriminant: i128, fields: &'static [Field]) -> Variant {
    Variant {
        name,
        was: &[],
        discriminant,
        fields,
    }
}

#[inline]
fn address<T>(value: &T) -> *const u8 {
    (&raw const *value).cast()
}

#[inline]
fn slice<T>(items: &[T]) -> Slice {
    (items.as_ptr().cast(), items.len())
}

/// # Safety
///
/// The next `len` parts must be `T`s.
unsafe fn vec<T>(len: usize, parts: &mut Parts) -> Vec<T> {
    let mut items = Vec::<T>::with_capacity(len);
    // SAFETY: there is room for them, and `fill` initialises each.
    unsafe {
        parts.fill(items.as_mut_ptr().cast(), len);
        items.set_len(len);
    }
    items
}
