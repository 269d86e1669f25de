//! Loads a game library into this process, and calls it. This process is a runner or, with
//! `--in-process`, the host itself.

use std::collections::HashMap;
use std::path::Path;

use host_core::game::{self, Answerer, Call, Described, Fault, Instance, StateImage, TunableSite};
use host_wire::{CallResult, Request};
use kit::abi::Entries;
use store::{Change, Layout};

/// Loads a library and asks for its layout. The library is never unloaded, since threads that it
/// has started may still be running.
pub fn open(path: &Path) -> Result<(Entries, Described), Fault> {
    // SAFETY: loading runs the library's constructors. They are the author's own code, which the
    // host exists to run, and so trusts.
    let library = unsafe { libloading::Library::new(path) };
    let library = library.map_err(cannot_load)?;
    let library = Box::leak(Box::new(library));
    let find = |name: &str| {
        // SAFETY: the symbol is read only as an address, so its real type does not matter here.
        let symbol = unsafe { library.get::<*const ()>(name) };
        match symbol {
            Ok(address) => Ok(*address),
            Err(_) => Err(missing_export(name)),
        }
    };
    // SAFETY: the library is leaked, so its functions stay loaded. `describe` is called first, and
    // checks the fingerprint, so no other function is called with the wrong signature.
    let entries = unsafe { Entries::find(find) }?;
    let described = game::describe(&entries)?;
    Ok((entries, described))
}

fn cannot_load(error: libloading::Error) -> Fault {
    // Anyhow's `{:#}` also prints the error's causes, which have the system's own words.
    let error = anyhow::Error::new(error);
    Fault::crash(format!("it cannot be loaded: {error:#}"))
}

fn missing_export(name: &str) -> Fault {
    Fault::crash(format!("it has no `{name}`; check game/src/exports.rs"))
}

/// Reads a library's layout, and checks that its tunables can be told apart.
pub fn check(described: &Described) -> Result<Layout, Fault> {
    check_names_differ(&described.tunables)?;
    let layout = Layout::read(&described.json, &described.defaults);
    layout.map_err(|error| Fault::crash(error.to_string()))
}

fn check_names_differ(tunables: &[TunableSite]) -> Result<(), Fault> {
    let mut places = HashMap::new();
    for site in tunables {
        let name = &site.name;
        let here = format!("{}:{}", site.file, site.line);
        if let Some(there) = places.get(name) {
            return Err(Fault::crash(format!(
                "two tunables are named `{name}`, at {there} and {here}; rename one, or share it through a function"
            )));
        }
        places.insert(name, here);
    }
    Ok(())
}

/// A game that reports which bytes of its state each call changed.
pub struct Loaded {
    instance: Instance,
    /// A copy of the state's image as the host has it. After a call, the game's image is compared
    /// with this copy to find what has changed.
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
        let is_draw = matches!(request.call, Call::Draw(_));
        let call = match request.call {
            Call::Adopt { image, field } => {
                // The host may have sent only a change. Apply it to `shadow`, and give the game the
                // whole image.
                self.update_shadow(image)?;
                Call::adopt_image(&self.shadow, field)
            }
            call => call,
        };
        // SAFETY: the game never works on a missing or invalid state. The host's first call sets a
        // whole state. The host sends only valid states and answers, and stops using a game whose
        // state it finds invalid.
        let output = unsafe { self.instance.call(&call, request.circumstances, answerer) }?;
        // Find the bytes that the call has changed, and bring `shadow` up to date with them. A `draw`
        // only reads the state, so there is nothing to compare.
        let link = self.instance.link();
        let change = match link.image() {
            Some(image) if !is_draw => Change::catch_up(&mut self.shadow, image, link.touched()),
            _ => Change::default(),
        };
        Ok(CallResult { change, output })
    }

    /// Takes in a state that the host has sent, whole or as a change.
    fn update_shadow(&mut self, image: StateImage) -> Result<(), Fault> {
        match image {
            StateImage::Whole(image) => self.shadow = image.into_owned().into_vec(),
            StateImage::Changed(change) => {
                let misfit = || Fault::crash("the host's data does not fit the library");
                change.apply(&mut self.shadow).ok_or_else(misfit)?;
            }
        }
        Ok(())
    }
}

impl Drop for Loaded {
    /// Frees the game's state. With `--in-process`, each reload would otherwise leak one.
    fn drop(&mut self) {
        self.instance.drop_state();
    }
}
