// Draws a brush of Quake 3's fog on a cube with sides of 1. The far sides of the cube are drawn
// over everything, so that it works from inside too.

render_mode unshaded, cull_front, depth_test_disabled, depth_draw_never, fog_disabled;

uniform vec3 color : source_color = vec3(0.5);
// The metres of it that hide everything.
uniform float depth = 8.0;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest;

varying vec3 place;
varying flat vec3 eye;

void vertex() {
	place = VERTEX;
	eye = inverse(MODELVIEW_MATRIX)[3].xyz;
}

void fragment() {
	vec3 on_screen = vec3(SCREEN_UV * 2.0 - 1.0, texture(scene_depth, SCREEN_UV).r);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	on_screen.z = on_screen.z * 2.0 - 1.0;
#endif
	vec4 solid = INV_PROJECTION_MATRIX * vec4(on_screen, 1.0);
	// Both ends are shares of the way from the eye to the far side.
	vec3 way = place - eye;
	vec3 entries = (-0.5 * sign(way) - eye) * sign(way) / max(abs(way), 1e-6);
	float start = max(max(entries.x, entries.y), max(entries.z, 0.0));
	float end = min(solid.z / solid.w / VERTEX.z, 1.0);
	ALBEDO = color;
	ALPHA = sqrt(clamp((end - start) * length(VERTEX) / depth, 0.0, 1.0));
}
