//! Maps that the editor itself saved.

use tdm_core::formats::tdm::{Document, instance_cost};

use crate::support::*;

/// Name, nodes, cost as a prefab, raw bytes of `HEAD` and of `NODE`, and content id.
const MAPS: [(&str, u64, u64, usize, usize, u64); 4] = [
    ("basic_json.tdm", 19, 1750, 140, 28992, 3853337410485280),
    ("prefab.tdm", 3, 203, 140, 3148, 1332632231895395),
    ("geometry_json.tdm", 5, 1336, 296, 16152, 3283410995174027),
    ("terrain.tdm", 4, 620, 140, 7336, 2288674468929186),
];

fn sample(name: &str) -> Option<String> {
    Some(std::fs::read_to_string(xtask::files::corpus("tdm")?.join(name)).unwrap())
}

#[test]
fn samples_reprint_byte_for_byte_by_every_route() {
    for (name, ..) in MAPS {
        let Some(text) = sample(name) else { return };
        let binary = document(&text).to_binary();
        assert_eq!(document(&text).to_json(), text, "{name}");
        assert_eq!(document(&binary).to_json(), text, "{name}");
        assert_eq!(Document::from_map(&read_clean(&text)).to_json(), text, "{name}");
        assert_eq!(read_clean(&binary), read_clean(&text), "{name}");
    }
}

#[test]
fn samples_have_their_known_costs_sizes_and_content_ids() {
    for (name, nodes, cost, head_bytes, node_bytes, content) in MAPS {
        let Some(text) = sample(name) else { return };
        let binary = document(&text).to_binary();
        assert_eq!(instance_cost(text.as_bytes(), name), Ok(cost));
        assert_eq!(instance_cost(&binary, name), Ok(cost));
        let chunks = unpack(&binary);
        assert_eq!((chunks.len(), chunks[0].1.len(), chunks[1].1.len()), (3, head_bytes, node_bytes), "{name}");
        let end = serde_json::json!({"version": 1, "nodes": nodes, "chunks": 2, "content": content});
        assert_eq!(decode(&chunks[2].1), end, "{name}");
    }
}

#[test]
fn the_older_format_name_reads_alike() {
    let (Some(old), Some(new)) = (sample("prefab.gtm"), sample("prefab.tdm")) else { return };
    assert_eq!(read_clean(&old), read_clean(new));
    assert_eq!(document(&old).to_json(), old);
}
