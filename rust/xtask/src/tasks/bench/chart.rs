//! The import times beside the peers', as an SVG bar chart.

use super::measure::Times;

const COLORS: [&str; 3] = ["#2a78d6", "#8a8f98", "#c3c7cf"];
const WIDTH: f64 = 760.0;
const LEFT: f64 = 110.0;
const LONGEST_BAR: f64 = 470.0;
const ROW: f64 = 18.0;

/// A group of bars for each of `results` that has peers, all on one linear scale.
pub fn svg(results: &[&Times]) -> String {
    let bars = |times: &Times| {
        let peers = times.peers.iter().map(|(name, scene)| (*name, scene.import));
        [("TDM Importer", times.reimport)].into_iter().chain(peers).collect::<Vec<_>>()
    };
    let results = results.iter().filter(|times| !times.peers.is_empty());
    let slowest = results.clone().flat_map(|times| bars(times)).map(|(_, ms)| ms).fold(0.0, f64::max);
    let text = |x: f64, y: f64, text: &str| format!("<text x=\"{x:.0}\" y=\"{}\">{text}</text>\n", y + 12.0);
    let (mut body, mut y) = (text(10.0, 10.0, "A whole reimport, unlit. Shorter is better."), 2.0 * ROW + 4.0);
    for times in results {
        let file = times.case.rsplit('/').next().unwrap_or_default();
        body += &text(10.0, y, file.trim_end_matches(".map"));
        for ((name, ms), color) in bars(times).into_iter().zip(COLORS) {
            let length = ms / slowest * LONGEST_BAR;
            body += &format!("<rect x=\"{LEFT}\" y=\"{y}\" width=\"{length:.1}\" height=\"15\" fill=\"{color}\"/>\n");
            body += &text(LEFT + length + 6.0, y, &format!("{name} {ms:.0} ms"));
            y += ROW;
        }
        y += ROW / 2.0;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{y}\" font-family=\"sans-serif\" \
         font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
