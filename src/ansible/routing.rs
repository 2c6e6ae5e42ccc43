//! The redirects and tombstones of a collection's `meta/runtime.yml`, or of ansible-core.

use rustc_hash::FxHashMap;

use crate::yaml::Node;

pub(super) const COLLECTION_ROUTING_FILE: &str = "meta/runtime.yml";
pub(super) const CORE_ROUTING_FILE: &str = "config/ansible_builtin_runtime.yml";

pub(super) enum Route {
    Redirect(String),
    Tombstone,
}

/// Routes by plugin type, then by name.
#[derive(Default)]
pub(super) struct RoutingTable(FxHashMap<String, FxHashMap<String, Route>>);

impl RoutingTable {
    pub(super) fn new(root: &Node) -> Self {
        let read_route = |route: &Node| match route.get("tombstone") {
            Some(_) => Some(Route::Tombstone),
            None => Some(Route::Redirect(route.get("redirect")?.get_text()?.into())),
        };
        let plugin_types = root.get("plugin_routing").map_or(&[][..], Node::get_entries).iter();
        let tables = plugin_types.chain(root.find_entry("import_redirection")).map(|plugin_type| {
            let routes = plugin_type.value.get_entries().iter();
            let routes =
                routes.filter_map(|route| Some((route.get_name().into(), read_route(&route.value)?)));
            (plugin_type.get_name().into(), routes.collect())
        });
        Self(tables.collect())
    }

    pub(super) fn find_route(&self, plugin_type: &str, name: &str) -> Option<&Route> {
        self.0.get(plugin_type)?.get(name)
    }

    pub(super) fn find_redirect(&self, plugin_type: &str, name: &str) -> Option<&str> {
        match self.find_route(plugin_type, name)? {
            Route::Redirect(target) => Some(target),
            Route::Tombstone => None,
        }
    }
}
