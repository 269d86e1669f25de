//! A type as the game describes it in a callback. See [`kit::live::Description`].

use std::sync::Arc;

use anyhow::Result;
use store::{Layout, State};

/// A type's description, just as the game sent it. [`DescribedType::layout`] checks it.
#[derive(Clone, Copy)]
pub(crate) struct DescribedType<'a> {
    /// The type's layout.
    pub json: &'a str,
    /// The images of its fields' default values.
    pub defaults: &'a [u8],
}

impl DescribedType<'_> {
    pub fn layout(self) -> Result<Arc<Layout>> {
        Ok(Arc::new(Layout::read(self.json, self.defaults)?))
    }

    /// Makes a value of this type from its image. Fails if the description or the image is not valid.
    pub fn state(self, image: &[u8]) -> Result<State> {
        Ok(State::checked(self.layout()?, image.to_vec())?)
    }
}
