//! Writes LDtk's files, by adding to those of a case.

use std::fs;

use ldtk2::serde_json::{self, Value, json};

use super::{Game, case, sheet};

/// A project whose one level, `Level_0`, is 64 by 64 and has no layers. Its tileset is [`sheet`].
pub struct Project {
    pub json: Value,
    /// A layer's definition and its instance, to be copied.
    layer: [Value; 2],
}

impl Project {
    pub fn new() -> Self {
        let text = fs::read(case("ldtk-offset").join("assets/world.ldtk")).unwrap();
        let mut json: Value = serde_json::from_slice(&text).unwrap();
        let definition = json["defs"]["layers"].take()[0].take();
        let mut instance = json["levels"][0]["layerInstances"].take()[0].take();
        set(
            &mut instance,
            json!({"__pxTotalOffsetY": 0, "gridTiles": []}),
        );
        json["defs"]["layers"] = json!([]);
        json["levels"][0]["layerInstances"] = json!([]);
        json["worldLayout"] = json!("Free");
        Self {
            json,
            layer: [definition, instance],
        }
    }

    pub fn level(&mut self) -> &mut Value {
        &mut self.json["levels"][0]
    }

    /// Adds a copy of the first level, with these changes.
    pub fn add_level(&mut self, name: &str, changes: Value) {
        let mut level = self.level().clone();
        set(&mut level, json!({"identifier": name, "iid": name}));
        set(&mut level, changes);
        push(&mut self.json["levels"], level);
    }

    /// Adds a layer of tiles below the others, with these changes.
    pub fn add_layer(&mut self, name: &str, to_definition: Value, to_instance: Value) {
        let [mut definition, mut instance] = self.layer.clone();
        let uid = 100 + self.json["defs"]["layers"].as_array().unwrap().len();
        set(&mut definition, json!({"identifier": name, "uid": uid}));
        set(&mut definition, to_definition);
        set(
            &mut instance,
            json!({"__identifier": name, "layerDefUid": uid}),
        );
        set(&mut instance, to_instance);
        push(&mut self.json["defs"]["layers"], definition);
        push(&mut self.level()["layerInstances"], instance);
    }

    /// Adds an IntGrid whose first cells have these values: 1 is a red `Wall` and 2 a blue `One_way`.
    pub fn add_int_grid(&mut self, first_values: &[u32], mut to_instance: Value) {
        let mut values = first_values.to_vec();
        values.resize(64, 0);
        let definition = json!({"intGridValues": [
            {"value": 1, "identifier": "Wall", "color": "#FF0000", "groupUid": 0},
            {"value": 2, "identifier": "One_way", "color": "#0000FF", "groupUid": 0},
        ]});
        set(
            &mut to_instance,
            json!({"__type": "IntGrid", "intGridCsv": values}),
        );
        self.add_layer("Grid", definition, to_instance);
    }

    /// Adds a layer with one entity, `Door`, which is 16 by 8 and has its top left at 8, 8.
    pub fn add_entity(&mut self, to_definition: Value, to_instance: Value) {
        let mut definition = json!({
            "identifier": "Door", "uid": 50, "width": 8, "height": 8, "color": "#FFFFFF",
            "pivotX": 0, "pivotY": 0, "renderMode": "Tile", "tileRenderMode": "Stretch",
            "tileOpacity": 1, "fillOpacity": 1, "lineOpacity": 1, "nineSliceBorders": [],
            "allowOutOfBounds": false, "exportToToc": false, "fieldDefs": [], "hollow": false,
            "keepAspectRatio": false, "limitBehavior": "MoveLastOne", "limitScope": "PerLevel",
            "maxCount": 0, "resizableX": true, "resizableY": true, "showName": false, "tags": [],
        });
        let mut instance = json!({
            "__identifier": "Door", "iid": "door", "defUid": 50, "px": [8, 8], "width": 16,
            "height": 8, "__grid": [1, 1], "__pivot": [0, 0], "__smartColor": "#FFFFFF",
            "__tags": [], "fieldInstances": [], "__tile": region(3),
        });
        set(&mut definition, to_definition);
        set(&mut instance, to_instance);
        push(&mut self.json["defs"]["entities"], definition);
        let layer =
            json!({"__type": "Entities", "__tilesetDefUid": null, "entityInstances": [instance]});
        self.add_layer("Entities", json!({}), layer);
    }

    /// A game that has this as `w.ldtk`.
    pub fn game(&self) -> Game {
        let mut game = Game::new();
        game.save("t.png", sheet());
        game.save("w.ldtk", self.json.to_string());
        game
    }
}

/// A tile of the sheet in a layer, with its top left at a pixel.
pub fn tile(number: u32, x: i32, y: i32) -> Value {
    json!({"t": number, "src": [number * 8, 0], "px": [x, y], "f": 0, "a": 1, "d": [0]})
}

/// A tile of the sheet as an entity or a field has it.
pub fn region(number: u32) -> Value {
    json!({"tilesetUid": 2, "x": number * 8, "y": 0, "w": 8, "h": 8})
}

pub fn field(name: &str, kind: &str, value: Value) -> Value {
    json!({
        "__identifier": name, "__type": kind, "__value": value, "defUid": 0, "realEditorValues": [],
    })
}

/// Replaces or adds members.
pub fn set(object: &mut Value, changes: Value) {
    for (name, value) in changes.as_object().unwrap() {
        object[name] = value.clone();
    }
}

fn push(array: &mut Value, item: Value) {
    array.as_array_mut().unwrap().push(item);
}
