// Draws blended faces, decal meshes and faces that move. Each imported shader defines FILTER and
// REPEAT, a *_MAPS for each kind of texture, and what else its materials need:
// - BLEND for a second material, and DECAL.
// - CUTOUT or TRANSLUCENT for the alpha of the texture, and PULLED to be drawn in front of a wall.
// - WARP and FLOW for the texture's place, and FRAMES with EMISSION_FRAMES for a sequence.
// - STAGES for those of a game's script, with SEE_THROUGH if they blend with what is behind.

#ifdef DECAL
render_mode cull_disabled, depth_draw_never;
#define TRANSLUCENT
#define PULLED
#endif
#ifdef SEE_THROUGH
render_mode blend_premul_alpha, fog_disabled;
#endif

// Each `uv` is a scale and an offset. The parts of `emission_mode` are the energy, and 1 to
// multiply the colour by the texture instead of adding them.
uniform vec4 base_uv = vec4(1.0, 1.0, 0.0, 0.0);
uniform sampler2D base_albedo_texture : source_color, hint_default_white, FILTER, REPEAT;
uniform vec4 base_albedo_color : source_color = vec4(1.0);
uniform float base_roughness = 1.0;
uniform float base_metallic = 0.0;
uniform float base_metallic_specular = 0.5;
uniform vec4 base_emission : source_color = vec4(0.0);
uniform vec2 base_emission_mode = vec2(0.0);
#ifdef NORMAL_MAPS
uniform sampler2D base_normal_texture : hint_normal, FILTER, REPEAT;
uniform float base_normal_scale = 1.0;
#endif
#ifdef ROUGHNESS_MAPS
uniform sampler2D base_roughness_texture : hint_default_white, FILTER, REPEAT;
uniform vec4 base_roughness_channel = vec4(1.0, 0.0, 0.0, 0.0);
#endif
#ifdef METALLIC_MAPS
uniform sampler2D base_metallic_texture : hint_default_white, FILTER, REPEAT;
uniform vec4 base_metallic_channel = vec4(1.0, 0.0, 0.0, 0.0);
#endif
#ifdef EMISSION_MAPS
uniform sampler2D base_emission_texture : source_color, hint_default_black, FILTER, REPEAT;
#endif

#ifdef CUTOUT
uniform float alpha_scissor_threshold = 0.5;
#endif

#ifdef WARP
// How far the texture sways, in repeats, and the radians that its waves move in a second.
uniform float warp_size = 0.125;
uniform float warp_speed = 1.0;
#endif
#ifdef FLOW
// Repeats in a second.
uniform vec2 flow = vec2(0.0);
#endif
#ifdef FRAMES
// The first layer and the number of layers of the usual sequence, and then of the alternate one.
uniform ivec4 sequences = ivec4(0, 1, 0, 1);
uniform bool alternate = false;
uniform float frame_rate = 5.0;
uniform sampler2DArray albedo_frames : source_color, FILTER, REPEAT;
#endif
#ifdef EMISSION_FRAMES
uniform sampler2DArray emission_frames : source_color, FILTER, REPEAT;
#endif

#ifdef BLEND
#include "detile.gdshaderinc"

uniform float detile = 0.0;
uniform float detile_sharpen = 0.5;
uniform vec4 second_uv = vec4(1.0, 1.0, 0.0, 0.0);
uniform sampler2D second_albedo_texture : source_color, hint_default_white, FILTER, REPEAT;
uniform vec4 second_albedo_color : source_color = vec4(1.0);
uniform float second_roughness = 1.0;
uniform float second_metallic = 0.0;
uniform float second_metallic_specular = 0.5;
uniform vec4 second_emission : source_color = vec4(0.0);
uniform vec2 second_emission_mode = vec2(0.0);
#ifdef NORMAL_MAPS
uniform sampler2D second_normal_texture : hint_normal, FILTER, REPEAT;
uniform float second_normal_scale = 1.0;
#endif
#ifdef ROUGHNESS_MAPS
uniform sampler2D second_roughness_texture : hint_default_white, FILTER, REPEAT;
uniform vec4 second_roughness_channel = vec4(1.0, 0.0, 0.0, 0.0);
#endif
#ifdef METALLIC_MAPS
uniform sampler2D second_metallic_texture : hint_default_white, FILTER, REPEAT;
uniform vec4 second_metallic_channel = vec4(1.0, 0.0, 0.0, 0.0);
#endif
#ifdef EMISSION_MAPS
uniform sampler2D second_emission_texture : source_color, hint_default_black, FILTER, REPEAT;
#endif

#define MIXED(base, second) mix(base, second, COLOR.a)
#define SECOND(map) tdm_detile(map, UV * second_uv.xy + second_uv.zw, detile, detile_sharpen)
#else
#define MIXED(base, second) (base)
#endif
#define BASE(map) texture(map, uv)

vec3 emitted(vec4 color, vec4 texel, vec2 mode) {
	return mix(color.rgb + texel.rgb, color.rgb * texel.rgb, mode.y) * mode.x;
}

#ifdef STAGES
varying vec3 place;
#endif

void vertex() {
#ifdef STAGES
	place = VERTEX;
#endif
#ifdef PULLED
	// Sliding along the line of sight changes the depth and not the place on screen.
	const float PULL = 0.9995;
	bool is_orthogonal = PROJECTION_MATRIX[3][3] != 0.0;
	vec3 seen = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	POSITION = PROJECTION_MATRIX * vec4(seen * vec3(vec2(is_orthogonal ? 1.0 : PULL), PULL), 1.0);
#endif
}

void fragment() {
	vec2 uv = UV;
#ifdef WARP
	uv += warp_size * sin(UV.yx * PI + TIME * warp_speed);
#endif
#ifdef FLOW
	uv += fract(flow * TIME);
#endif
	uv = uv * base_uv.xy + base_uv.zw;
#ifdef FRAMES
	ivec2 sequence = alternate ? sequences.zw : sequences.xy;
	vec3 frame = vec3(uv, float(sequence.x + int(TIME * frame_rate) % max(sequence.y, 1)));
	vec4 base_albedo = texture(albedo_frames, frame) * base_albedo_color;
#else
	vec4 base_albedo = BASE(base_albedo_texture) * base_albedo_color;
#endif
	vec4 albedo = MIXED(base_albedo, SECOND(second_albedo_texture) * second_albedo_color);
	ALBEDO = albedo.rgb * COLOR.rgb;
	SPECULAR = MIXED(base_metallic_specular, second_metallic_specular);
#if defined(TRANSLUCENT) || defined(CUTOUT)
	ALPHA = albedo.a;
#endif
#ifdef CUTOUT
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif

#ifdef NORMAL_MAPS
	NORMAL_MAP = MIXED(BASE(base_normal_texture), SECOND(second_normal_texture)).rgb;
	NORMAL_MAP_DEPTH = MIXED(base_normal_scale, second_normal_scale);
#endif

#ifdef ROUGHNESS_MAPS
	float rough = base_roughness * dot(BASE(base_roughness_texture), base_roughness_channel);
	ROUGHNESS = MIXED(rough, second_roughness * dot(SECOND(second_roughness_texture), second_roughness_channel));
#else
	ROUGHNESS = MIXED(base_roughness, second_roughness);
#endif

#ifdef METALLIC_MAPS
	float metal = base_metallic * dot(BASE(base_metallic_texture), base_metallic_channel);
	METALLIC = MIXED(metal, second_metallic * dot(SECOND(second_metallic_texture), second_metallic_channel));
#else
	METALLIC = MIXED(base_metallic, second_metallic);
#endif

#ifdef EMISSION_FRAMES
	EMISSION = emitted(base_emission, texture(emission_frames, frame), base_emission_mode);
#elif defined(EMISSION_MAPS)
	vec3 glow = emitted(base_emission, BASE(base_emission_texture), base_emission_mode);
	EMISSION = MIXED(glow, emitted(second_emission, SECOND(second_emission_texture), second_emission_mode));
#else
	vec3 glow = emitted(base_emission, vec4(0.0), base_emission_mode);
	EMISSION = MIXED(glow, emitted(second_emission, vec4(0.0), second_emission_mode));
#endif

#ifdef STAGES
	// Godot blends in fewer ways than the games. The result is exact over this grey, and near over others.
	const vec3 TYPICAL = vec3(0.3);
	vec3 mirrored = mat3(INV_VIEW_MATRIX) * reflect(-VIEW, NORMAL);
	vec4 own = vec4(SHOWN_OF_NATIVE(albedo.rgb), albedo.a);
	mat4 seen = stages(uv, 0.5 + mirrored.xy * vec2(0.5, -0.5), place, own, TYPICAL);
	float passing = 0.0;
#ifdef SEE_THROUGH
	vec3 shares = (seen[1].rgb - seen[2].rgb) / TYPICAL;
	vec3 room = NATIVE_OF_SHOWN(seen[1].rgb) / NATIVE_OF_SHOWN(TYPICAL);
	shares = min(shares, room);
	passing = clamp(min(shares.r, min(shares.g, shares.b)), 0.0, 1.0);
	ALPHA = 1.0 - passing;
#endif
#ifdef CUTOUT
	ALPHA = seen[3].x;
#endif
	vec3 behind = NATIVE_OF_SHOWN(TYPICAL) * passing;
	vec3 dark = LINEAR_OF_NATIVE(max(NATIVE_OF_SHOWN(seen[0].rgb) - behind, 0.0));
	vec3 lit = LINEAR_OF_NATIVE(max(NATIVE_OF_SHOWN(seen[1].rgb) - behind, 0.0));
	ALBEDO = NATIVE_OF_LINEAR(max(lit - dark, 0.0));
	EMISSION = NATIVE_OF_LINEAR(LINEAR_OF_NATIVE(EMISSION) + min(dark, lit));
#endif
}
