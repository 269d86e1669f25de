//! A library in this process. Both the runner and `--in-process` are thin wrappers round this.

use std::path::Path;

use kit::abi::Entries;
use store::{Delta, Layout};

use super::wire::{CallResult, Request};
use host_core::game::{self, Answerer, Call, Described, Fault, Instance};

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

/// A game that reports which bytes of its state each call changed.
pub struct Loaded {
    instance: Instance,
    /// The state as the host has it.
    shadow: Vec<u8>,
}

impl Loaded {
    pub fn new(entries: Entries, size: usize) -> Self {
        Self {
            instance: Instance::new(entries, size),
            shadow: vec![0; size],
        }
    }

    pub fn call(&mut self, request: Request, answerer: Answerer) -> Result<CallResult, Fault> {
        if let Some(settings) = &request.tunables {
            self.instance.tune(settings);
        }
        if let Call::Adopt { plain, .. } = &request.call {
            plain.write_to(&mut self.shadow);
        }
        // SAFETY: the host's first call adopts a whole state. It only sends valid states and
        // answers, and stops using a game whose state it finds invalid.
        let output = unsafe {
            self.instance
                .call(&request.call, request.answers_version, answerer)
        }?;
        let mut delta = Delta::default();
        if !matches!(request.call, Call::Draw) {
            delta = Delta::between(&self.shadow, self.instance.memory(), 0);
            delta.apply(&mut self.shadow);
        }
        Ok(CallResult { delta, output })
    }
}
