//! `#[derive(Live)]`.

use shared::prelude::*;

use crate::reloaded;

#[derive(Clone, Debug, Live, PartialEq)]
enum Tree {
    Fork(Box<Tree>, Box<Self>),
    Bud,
    Leaf { label: Option<String> },
}

#[derive(Debug, Live, PartialEq)]
struct Named<T> {
    #[live(default = "new")]
    name: String,
    item: T,
}

#[test]
fn a_bound_on_live_accepts_whatever_derives_it() {
    fn two_of<T: Live>() -> [T; 2] {
        [T::fresh(), T::fresh()]
    }
    assert_eq!(two_of::<Tree>(), [Tree::Bud, Tree::Bud]);
    assert_eq!(two_of::<Color>(), [Color::WHITE; 2]);
}

#[test]
fn a_text_in_quotes_is_the_default_of_a_string() {
    assert_eq!(Named::<u8>::fresh().name, "new");
}

#[test]
fn a_default_may_use_the_fresh_value_of_a_type_parameter() {
    #[derive(Live)]
    #[repr(C)]
    struct Hand<T> {
        #[live(default = vec![T::fresh()])]
        cards: Vec<T>,
    }
    assert_eq!(Hand::<Tree>::fresh().cards, [Tree::Bud]);
}

#[test]
fn a_types_own_fresh_does_not_replace_its_starting_value() {
    #[derive(Live)]
    struct Fruit {
        #[live(default = 1)]
        ripeness: u8,
    }
    impl Fruit {
        fn fresh() -> Self {
            Self { ripeness: 9 }
        }
    }
    assert_eq!(Fruit::fresh().ripeness, 9);
    assert_eq!(Named::<Fruit>::fresh().item.ripeness, 1);
}

#[test]
fn an_enum_that_contains_itself_survives_a_reload() {
    let leaf = Tree::Leaf {
        label: Some("é".to_owned()),
    };
    let tree = Tree::Fork(Box::new(leaf), Box::new(Tree::Bud));
    assert_eq!(reloaded(&tree), tree);
}

#[test]
fn an_enum_with_its_own_numbers_survives_a_reload() {
    #[derive(Debug, Live, PartialEq)]
    #[repr(i16)]
    enum Order {
        Wait(u8, u64) = -3,
        Say(String),
        Stop = 300,
    }
    let orders = [Order::Wait(1, 2), Order::Say("hi".to_owned()), Order::Stop];
    assert_eq!(reloaded(&orders), orders);
}

#[test]
fn a_list_of_more_structs_than_one_batch_survives_a_reload() {
    let named = |index: u32| Named {
        name: index.to_string(),
        item: (index, vec![index; 2]),
    };
    let list: Vec<_> = (0..300).map(named).collect();
    assert_eq!(reloaded(&list), list);
}
