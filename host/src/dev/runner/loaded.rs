//! A library in this process. Both the runner and `--in-process` are thin wrappers round this.

use std::path::Path;

use kit::abi::Entries;
use store::{Change, Layout};

use super::wire::{CallResult, Request};
use host_core::game::{self, Answerer, Call, Described, Fault, Image, Instance};

/// Loads a library and asks for its layout. It is never unloaded, since its threads may outlive it.
pub fn open(path: &Path) -> Result<(Entries, Described), Fault> {
    // SAFETY: running the author's code, constructors included, is the whole point.
    let library = unsafe { libloading::Library::new(path) };
    let unfit = |error| Fault::crash(format!("it cannot be loaded: {error:#}"));
    let library = library.map_err(anyhow::Error::new).map_err(unfit)?;
    let library = Box::leak(Box::new(library));
    let find = |name: &str| {
        // SAFETY: only the address is taken.
        let symbol = unsafe { library.get::<*const ()>(name) }.map(|it| *it);
        symbol.map_err(|_| Fault::crash(format!("it has no `{name}`; check game/src/exports.rs")))
    };
    // SAFETY: the library is leaked, and `describe` checks the fingerprint.
    let entries = unsafe { Entries::find(find) }?;
    Ok((entries, game::describe(&entries)?))
}

/// Reads a library's layout, and checks that its tunables can be told apart.
pub fn check(described: &Described) -> Result<Layout, Fault> {
    let mut seen = std::collections::HashMap::new();
    for site in &described.tunables {
        let here = format!("{}:{}", site.file, site.line);
        if let Some(there) = seen.insert(&site.name, here.clone()) {
            let name = &site.name;
            return Err(Fault::crash(format!(
                "two tunables are named `{name}`, at {there} and {here}; rename one, or share it through a function"
            )));
        }
    }
    let layout = Layout::read(&described.json, &described.defaults);
    layout.map_err(|error| Fault::crash(error.to_string()))
}

const _: () = assert!(kit::abi::PAGE == store::PAGE);

/// A game that reports which bytes of its state each call changed.
pub struct Loaded {
    instance: Instance,
    /// The state as the host has it.
    shadow: Vec<u8>,
}

impl Loaded {
    pub fn new(entries: Entries) -> Self {
        Self {
            instance: Instance::new(entries),
            shadow: Vec::new(),
        }
    }

    pub fn call(&mut self, request: Request, answerer: Answerer) -> Result<CallResult, Fault> {
        if let Some(settings) = &request.tunables {
            self.instance.tune(settings);
        }
        let misfit = || Fault::crash("the host's data does not fit the library");
        let is_draw = matches!(request.call, Call::Draw(_));
        let call = match request.call {
            Call::Adopt { image, field } => {
                match image {
                    Image::Whole(image) => self.shadow = image.into_owned().into_vec(),
                    Image::Changed(change) => change.apply(&mut self.shadow).ok_or_else(misfit)?,
                }
                Call::adopt_image(&self.shadow, field)
            }
            call => call,
        };
        // SAFETY: the host's first call adopts a whole state. It only sends valid states and
        // answers, and stops using a game whose state it finds invalid.
        let output = unsafe { self.instance.call(&call, request.answers_version, answerer) }?;
        let link = self.instance.link();
        let change = match link.image().filter(|_| !is_draw) {
            Some(image) => Change::catch_up(&mut self.shadow, image, link.touched()),
            None => Change::default(),
        };
        Ok(CallResult { change, output })
    }
}

impl Drop for Loaded {
    /// With `--in-process`, each reload would otherwise leave a state behind.
    fn drop(&mut self) {
        self.instance.drop_state();
    }
}
