//! `cargo ship`: one optimised executable, with the game and its assets inside.

mod build;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::project::{game_name, root};
use crate::unshipped::{self, Difference};
use crate::{identity, web};
use build::Build;

#[derive(clap::Args)]
pub struct Flags {
    /// Make a zip for the web.
    #[arg(long, conflicts_with = "target")]
    web: bool,

    /// Make a zip for the web, and serve it on this computer.
    #[arg(long, conflicts_with = "target")]
    serve: bool,

    /// On Linux, build SDL into the executable, as on other systems.
    #[arg(long)]
    bundle_sdl: bool,

    /// Build for another system.
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,

    /// Ship the files as they are, even if you have played with unsaved tunables or earlier assets.
    #[arg(long)]
    as_is: bool,
}

/// Builds the game as the flags say, and prints where it is.
pub fn ship(flags: &Flags) -> Result<()> {
    let root = root()?;
    let name = game_name(&root);
    let mut target = flags.target.as_deref();
    if flags.web || flags.serve {
        target = Some(web::TARGET);
    }
    let build = Build {
        target,
        bundles_sdl: flags.bundle_sdl,
        game_id: &identity::game_id(&root, &name)?,
    };
    if !flags.as_is {
        require_no_differences(&root)?;
    }
    if build.is_for_web() {
        web::require_target()?;
    }
    let built = build.run()?;

    // The game goes in a folder `out`, beside the file that cargo has built. Outside that folder, the
    // game's name could clash with one of cargo's folders, such as `deps` or `build`.
    let folder = built.with_file_name("out");
    fs::create_dir_all(&folder)?;
    if build.is_for_web() {
        let zip = folder.join(file_name(&name) + "-web.zip");
        return web::pack(&built, &zip, flags.serve);
    }
    let mut shipped = folder.join(file_name(&name));
    // This adds `.exe` for Windows.
    shipped.set_extension(built.extension().unwrap_or_default());
    // The game that was shipped last may still be running. Unix lets a running executable be removed,
    // but not overwritten.
    let _ = fs::remove_file(&shipped);
    fs::copy(&built, &shipped).with_context(|| format!("cannot write {}", shipped.display()))?;
    println!("{}", shipped.display());
    Ok(())
}

/// Fails if the game that the author has played differs from the files that would be shipped.
fn require_no_differences(root: &Path) -> Result<()> {
    let mut tunables = String::new();
    let mut assets = String::new();
    for difference in unshipped::read(root) {
        match difference {
            Difference::Tunable { values, file, .. } => writeln!(tunables, "  {values} ({file})")?,
            Difference::Asset { name, reason, .. } => writeln!(assets, "  {name}: {reason}")?,
        }
    }
    let mut problems = String::new();
    if !tunables.is_empty() {
        problems += &format!(
            "These tunables are unsaved:\n{tunables}\
             Keep them with \"Save to source\" in the overlay, or drop them with \"Undo all\". If the \
             host has quit, start it with `--resume` first, or edit the literals yourself.\n\n"
        );
    }
    if !assets.is_empty() {
        problems += &format!(
            "These assets are broken, and only their earlier versions have worked:\n{assets}\
             Mend them or put them back. Or stop using them, and run the game so that it can tell.\n\n"
        );
    }
    if !problems.is_empty() {
        bail!(
            "nothing was shipped, since players would not get the game that you have played.\n\n\
             {problems}To drop all that and ship the files as they are, add `--as-is`."
        );
    }
    Ok(())
}

/// Joins the words of the game's name with hyphens. That leaves out any character that some system might
/// not allow in a file name.
fn file_name(name: &str) -> String {
    let words = name
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    if name.is_empty() {
        "game".to_owned()
    } else {
        name
    }
}
