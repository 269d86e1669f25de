//! Writes many values of one type into an image, such as the items of a `Vec`.
//!
//! A [`Row`] is a run of such values. Finding out from a field's shape how to write it takes longer
//! than copying the field, so the shape is looked at only once for a whole row. For the same reason, a
//! row of structs is written by *columns*: one field of every struct, and then the next field.
//!
//! If a value cannot be written, the error is called a *refusal*. It holds the path to that value.

use super::{Writer, Written};
use crate::live::Kind;
use crate::live::image::Places;
use crate::live::view::Row;

/// How many structs are written together. They are few enough to stay in the processor's nearest
/// cache from one field to the next.
const BATCH: usize = 128;

impl Writer {
    /// `places` gives each value's offset in the image.
    pub(super) fn write_row(&mut self, row: Row, places: Places) -> Written {
        if row.shape().is_flat {
            self.image.put_row(row, places);
            return Ok(());
        }
        if let Kind::Struct { .. } = row.shape().kind {
            return self.write_structs(row, places);
        }
        // An *opaque* value is one whose layout only the compiler knows, such as an `Option` or an enum
        // that has data and no `repr`.
        if let Some(opaques) = row.opaques() {
            return self.write_each(opaques, places, Self::write_opaque);
        }
        if let Some(strings) = row.strings() {
            return self.write_each(strings, places, |writer, text, slot| {
                writer.write_bytes(text.as_bytes(), slot)
            });
        }
        if let Some(lists) = row.flat_lists() {
            return self.write_each(lists, places, Self::write_flat_list);
        }
        // `write_parts` can write any of these kinds too, but looks the shape up again for every value.
        // That is why the commonest kinds are recognised above, once for the whole row.
        self.write_each(row.values(), places, Self::write_parts)
    }

    #[inline(always)]
    fn write_structs(&mut self, row: Row, places: Places) -> Written {
        for start in (0..row.len()).step_by(BATCH) {
            let batch = row.batch(start, BATCH);
            // Where the present field goes, for each struct of the batch.
            let mut field_places = places.skip(start);
            for (field, column) in batch.columns() {
                if let Err(refusal) = self.write_row(column, field_places) {
                    // Add this field to the refusal's path. `in_field` needs the number of fields, since
                    // it leaves out the `.0` of a wrapper such as `Score(u32)`.
                    let field_count = row.columns().count();
                    let refusal = refusal.in_field(field.name, field_count);
                    // The refusal's index counts from this batch, so add the items before it.
                    return Err(refusal.after_items(start));
                }
                // In each struct's image, the next field comes straight after this one.
                field_places.first += field.shape.image_size;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn write_each<T>(
        &mut self,
        values: impl Iterator<Item = T>,
        places: Places,
        write_one: impl Fn(&mut Self, T, usize) -> Written,
    ) -> Written {
        for (index, value) in values.enumerate() {
            let written = write_one(self, value, places.at(index));
            written.map_err(|refusal| refusal.at_item(index))?;
        }
        Ok(())
    }
}
