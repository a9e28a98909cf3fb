//! The scene or model that an entity's `model` key names.

use super::entities::Entity;
use super::keys::Keys;
use crate::assets::finder::Finder;
use crate::definitions::MODEL_EXTENSIONS;
use crate::host::{Host, paths};
use crate::report::Kind;

/// The project path of the model that an entity with these keys shows.
pub fn path_of(entity: &Entity, keys: &Keys, host: &dyn Host) -> Option<String> {
    match entity.class.is_stock && entity.classname.eq_ignore_ascii_case("misc_model") {
        true => find_by_name(keys, host),
        false => entity.class.definition.shows_model.then(|| keys.file("model", &MODEL_EXTENSIONS, host))?,
    }
}

/// The project's file for another game's model path, whose extension it need not share.
fn find_by_name(keys: &Keys, host: &dyn Host) -> Option<String> {
    let reference = keys.text("model")?;
    let relative = reference.strip_prefix(paths::ROOT).unwrap_or(reference);
    let name = format!("{}{}", paths::folder_of(relative), paths::stem(relative));
    let found =
        ["res://", "res://models"].iter().find_map(|root| Finder::new(host).file(root, &name, &MODEL_EXTENSIONS));
    let found = found.filter(|path| host.check_loadable(path).is_ok());
    if found.is_none() {
        keys.complain_once(
            Kind::MissingModel,
            "the project has no scene or model for some `model` keys, so those are markers",
        );
    }
    found.filter(|path| host.permit(path).map_err(|cause| keys.complain(Kind::NotAllowed, cause)).is_ok())
}
