//! What a migration should carry, and what it must report as lost.

use store::migrate::Owner;

use super::{Field, Json, Ty, Variant, object};

const REMOVED_FIELD: &str = "removed field";

/// What should become of a value.
pub struct Carried {
    pub value: Json,
    pub losses: Vec<Loss>,
    /// Each rule that has applied, for a [`super::Tally`].
    pub cases: Vec<&'static str>,
    owner: Owner,
}

/// A value that cannot be carried as it is.
#[allow(dead_code, reason = "the tests of player saves read all of it")]
pub struct Loss {
    /// As a note gives it.
    pub path: String,
    /// For a field outside lists and maps, the steps that lead to it in the old JSON.
    pub field: Option<Vec<String>>,
    pub is_removal: bool,
}

/// Carries a value from one version of a type to another.
pub fn carry(owner: Owner, old: &Ty, new: &Ty, value: &Json) -> Carried {
    let mut carried = Carried {
        value: Json::Any,
        losses: Vec::new(),
        cases: Vec::new(),
        owner,
    };
    let root = Place {
        path: String::new(),
        steps: Some(Vec::new()),
    };
    carried.value = carried.or_fresh(old, new, value, &root);
    carried
}

/// Where a value is. See [`Loss`].
#[derive(Clone)]
struct Place {
    path: String,
    steps: Option<Vec<String>>,
}

impl Place {
    fn member(&self, old_name: &str, new_name: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.inside(&format!("{dot}{new_name}"), old_name)
    }

    fn array_item(&self, index: usize) -> Self {
        self.inside("[]", &index.to_string())
    }

    fn moving_item(&self) -> Self {
        Self {
            path: format!("{}[]", self.path),
            steps: None,
        }
    }

    fn inside(&self, suffix: &str, step: &str) -> Self {
        let mut inside = self.clone();
        inside.path += suffix;
        if let Some(steps) = &mut inside.steps {
            steps.push(step.to_owned());
        }
        inside
    }
}

fn is_convertible(old: &Ty, new: &Ty) -> bool {
    match (old, new) {
        (Ty::Boxed(old) | Ty::Maybe(old), _) => is_convertible(old, new),
        (_, Ty::Boxed(new) | Ty::Maybe(new)) => is_convertible(old, new),
        (Ty::Array(old, _) | Ty::List(old, _), Ty::Array(new, _) | Ty::List(new, _))
        | (Ty::Pool(old, _), Ty::Pool(new, _)) => is_convertible(old, new),
        _ => std::mem::discriminant(old) == std::mem::discriminant(new),
    }
}

impl Carried {
    pub const ALL_CASES: [&str; 11] = [
        "renamed",
        "held a default that changed",
        "clamped",
        "cut",
        "did not fit",
        "unwrapped nothing",
        "inconvertible",
        REMOVED_FIELD,
        "removed variant",
        "lost key",
        "same key",
    ];

    fn lose(&mut self, case: &'static str, at: &Place) {
        self.cases.push(case);
        self.losses.push(Loss {
            path: at.path.clone(),
            field: None,
            is_removal: false,
        });
    }

    fn lose_field(&mut self, case: &'static str, at: &Place) {
        self.cases.push(case);
        self.losses.push(Loss {
            path: at.path.clone(),
            field: at.steps.clone(),
            is_removal: case == REMOVED_FIELD,
        });
    }

    fn or_fresh(&mut self, old: &Ty, new: &Ty, value: &Json, at: &Place) -> Json {
        let carried = self.convert(old, new, value, at);
        carried.unwrap_or_else(|| new.fresh())
    }

    /// `None` if nothing of the value is left.
    fn convert(&mut self, old: &Ty, new: &Ty, value: &Json, at: &Place) -> Option<Json> {
        let carried = match (old.unboxed(), new.unboxed(), value) {
            (Ty::Maybe(_), Ty::Maybe(_), Json::Null) => Json::Null,
            (Ty::Maybe(_), _, Json::Null) => {
                self.lose("unwrapped nothing", at);
                return None;
            }
            (Ty::Maybe(old), ..) => return self.convert(old, new, value, at),
            (_, Ty::Maybe(new), _) => self.or_fresh(old, new, value, at),
            (_, Ty::Int(int), &Json::Int(number)) => {
                if int.clamp(number) != number {
                    self.lose("clamped", at);
                }
                Json::Int(int.clamp(number))
            }
            (_, Ty::Text(capacity), Json::Text(text)) => {
                if text.len() > *capacity {
                    self.lose("cut", at);
                }
                Json::Text(text[..text.floor_char_boundary(*capacity)].to_owned())
            }
            (Ty::Struct(old), Ty::Struct(new), _) => self.fields(old, new, value, at),
            (Ty::Enum(old), Ty::Enum(new), _) => return self.variant(old, new, value, at),
            (Ty::Array(old, _), Ty::Array(new, len), _) => self.array(old, new, *len, value, at),
            (Ty::List(old, _), Ty::Array(new, len), _) => {
                let mut in_list = at.clone();
                in_list.steps = None;
                self.array(old, new, *len, value, &in_list)
            }
            (Ty::Array(old, _) | Ty::List(old, _), Ty::List(new, capacity), _) => {
                let items = self.fitting(value, *capacity, at).iter();
                let inside = at.moving_item();
                let items = items.map(|it| self.or_fresh(old, new, it, &inside));
                Json::Array(items.collect())
            }
            (Ty::Pool(old, _), Ty::Pool(new, len), _) => self.pool(old, new, *len, value, at),
            (Ty::Map(old, _), Ty::Map(new, len), _) => self.map(old, new, *len, value, at),
            _ => value.clone(),
        };
        Some(carried)
    }

    fn fields(&mut self, old: &[Field], new: &[Field], value: &Json, at: &Place) -> Json {
        for removed in old.iter().filter(|it| it.among(new).is_none()) {
            let name = &removed.name.0;
            self.lose_field(REMOVED_FIELD, &at.member(name, name));
        }
        object(new, |field| match field.among(old) {
            Some(was) => {
                let inside = at.member(&was.name.0, &field.name.0);
                self.field(was, field, value.part(&was.name.0).unwrap(), &inside)
            }
            None => self.without_a_value(field),
        })
    }

    fn field(&mut self, old: &Field, new: &Field, value: &Json, at: &Place) -> Json {
        if old.name != new.name {
            self.cases.push("renamed");
        }
        if !is_convertible(&old.ty, &new.ty) {
            let can_hold_values = !matches!(old.ty, Ty::Array(_, 0));
            if can_hold_values {
                self.lose_field("inconvertible", at);
            }
            return self.without_a_value(new);
        }
        if old.default != new.default && *value == old.fresh() {
            self.cases.push("held a default that changed");
            if self.owner == Owner::Author {
                return new.fresh();
            }
        }
        let carried = self.convert(&old.ty, &new.ty, value, at);
        carried.unwrap_or_else(|| new.fresh())
    }

    /// A save may have kept a value for the field, from a version that the model does not know of.
    fn without_a_value(&self, field: &Field) -> Json {
        match self.owner {
            Owner::Author => field.fresh(),
            Owner::Player => Json::Any,
        }
    }

    fn variant(
        &mut self,
        old: &[Variant],
        new: &[Variant],
        value: &Json,
        at: &Place,
    ) -> Option<Json> {
        let (name, fields) = match value {
            Json::Text(name) => (name, &Json::Null),
            _ => value.members().first().map(|(name, it)| (name, it))?,
        };
        let was = old.iter().find(|it| it.name.0 == *name).unwrap();
        let Some(now) = new.iter().find(|it| it.name.is_same_part(&was.name)) else {
            self.lose("removed variant", &at.member(name, name));
            return None;
        };
        let inside = at.member(name, &now.name.0);
        Some(now.holding(self.fields(&was.fields, &now.fields, fields, &inside)))
    }

    fn fitting<'a>(&mut self, value: &'a Json, capacity: usize, at: &Place) -> &'a [Json] {
        let items = value.items();
        if items.len() > capacity {
            self.lose("did not fit", at);
        }
        &items[..items.len().min(capacity)]
    }

    fn array(&mut self, old: &Ty, new: &Ty, len: usize, value: &Json, at: &Place) -> Json {
        let mut items = Vec::new();
        for (index, item) in self.fitting(value, len, at).iter().enumerate() {
            items.push(self.or_fresh(old, new, item, &at.array_item(index)));
        }
        items.resize(len, new.fresh());
        Json::Array(items)
    }

    fn pool(&mut self, old: &Ty, new: &Ty, capacity: usize, value: &Json, at: &Place) -> Json {
        let mut slots = Vec::new();
        for (slot, item) in value.members() {
            if slot.parse::<usize>().unwrap() < capacity {
                let item = self.or_fresh(old, new, item, &at.moving_item());
                slots.push((slot.clone(), item));
            } else {
                self.lose("did not fit", at);
            }
        }
        Json::Object(slots)
    }

    fn map(&mut self, old: &[Field], new: &[Field], len: usize, value: &Json, at: &Place) -> Json {
        let mut entries = Vec::new();
        for entry in self.fitting(value, len, at) {
            let old_key = entry.part("key").unwrap();
            if !has_a_place(&old[0].ty, &new[0].ty, old_key) {
                self.lose("lost key", at);
                continue;
            }
            let entry = self.fields(old, new, entry, &at.moving_item());
            let is_clamped = matches!(old_key, Json::Int(_)) && entry.part("key") != Some(old_key);
            entries.push(Entry { entry, is_clamped });
        }

        let mut survivors = Vec::new();
        for (position, own) in entries.iter().enumerate() {
            let is_rival = |it: &Entry| it.entry.part("key") == own.entry.part("key");
            let has_whole_rival = entries.iter().any(|it| is_rival(it) && !it.is_clamped);
            let has_earlier_rival = entries[..position].iter().any(is_rival);
            if own.is_clamped && (has_whole_rival || has_earlier_rival) {
                self.lose("same key", at);
            } else {
                survivors.push(own.entry.clone());
            }
        }
        Json::Array(survivors)
    }
}

/// A map's entry in its new type.
struct Entry {
    entry: Json,
    is_clamped: bool,
}

/// Whether anything is left of a key in its new type.
fn has_a_place(old: &Ty, new: &Ty, key: &Json) -> bool {
    match (new, key) {
        _ if !is_convertible(old, new) => false,
        (Ty::Enum(all), Json::Text(name)) => {
            let name = super::Name(name.clone());
            all.iter().any(|it| it.name.is_same_part(&name))
        }
        _ => true,
    }
}
