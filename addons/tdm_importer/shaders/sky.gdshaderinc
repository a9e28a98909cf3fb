// Draws sky faces, which show what lies infinitely far away and hide all that is behind them.
// Each imported shader includes stages.gdshaderinc first, and defines one or more of LAYERS for
// Quake's two layers of cloud, BOX for six images, and STAGES for Quake 3's clouds.

render_mode unshaded, fog_disabled;

// The colour of the map's fog, and how much of it covers the sky.
uniform vec4 haze = vec4(0.0);

#ifdef LAYERS
// The left half drifts over the right, and is clear where it is black.
uniform sampler2D layers : filter_nearest, repeat_disable;

vec4 layer(vec2 above, float speed, float left) {
	vec2 uv = fract((above + mod(TIME * speed, 128.0)) / 128.0);
	return textureLod(layers, vec2(left + uv.x * 0.4999, uv.y), 0.0);
}
#endif

#ifdef BOX
uniform sampler2D box_rt : filter_linear, repeat_disable;
uniform sampler2D box_lf : filter_linear, repeat_disable;
uniform sampler2D box_bk : filter_linear, repeat_disable;
uniform sampler2D box_ft : filter_linear, repeat_disable;
uniform sampler2D box_up : filter_linear, repeat_disable;
uniform sampler2D box_dn : filter_linear, repeat_disable;

#define SIDE(image, right, down, ahead) textureLod(image, vec2(right, down) / (ahead) * 0.5 + 0.5, 0.0).rgb

vec3 box(vec3 way) {
	vec3 size = abs(way);
	if (size.x >= max(size.y, size.z)) {
		return way.x > 0.0 ? SIDE(box_rt, -way.y, -way.z, size.x) : SIDE(box_lf, way.y, -way.z, size.x);
	}
	if (size.y >= size.z) {
		return way.y > 0.0 ? SIDE(box_bk, way.x, -way.z, size.y) : SIDE(box_ft, -way.x, -way.z, size.y);
	}
	return way.z > 0.0 ? SIDE(box_up, -way.y, way.x, size.z) : SIDE(box_dn, -way.y, -way.x, size.z);
}
#endif

#ifdef STAGES
uniform float cloud_height = 512.0;

// The clouds lie on a ball around a world with a radius of 4096 units.
vec2 clouds(vec3 way) {
	float height = cloud_height / 4096.0;
	float reach = sqrt(way.z * way.z + height * (2.0 + height)) - way.z;
	return acos(clamp(way.xy * reach / (1.0 + height), -1.0, 1.0));
}
#endif

// From the eye to the face, in the map's axes with Z up.
varying vec3 sight;

// It stands a little back, so that a wall in the same plane is seen.
void vertex() {
	const float PUSH = 1.0005;
	bool is_orthogonal = PROJECTION_MATRIX[3][3] != 0.0;
	vec3 seen = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	POSITION = PROJECTION_MATRIX * vec4(seen * vec3(vec2(is_orthogonal ? 1.0 : PUSH), PUSH), 1.0);
	sight = (seen * mat3(MODELVIEW_MATRIX)).zxy;
}

void fragment() {
	vec3 way = normalize(sight);
	vec3 color = vec3(0.0);
#ifdef LAYERS
	vec2 above = way.xy * 378.0 / length(way * vec3(1.0, 1.0, 3.0));
	vec4 front = layer(above, 16.0, 0.0);
	bool is_clear = front.a < 0.5 || front.r + front.g + front.b < 0.02;
	color = is_clear ? layer(above, 8.0, 0.5).rgb : front.rgb;
#endif
#ifdef BOX
	color = box(way);
#endif
#ifdef STAGES
	vec2 uv = clouds(way);
	color = stages(uv, uv, way.yzx * 32.0, vec4(1.0), color)[1].rgb;
#endif
	ALBEDO = NATIVE_OF_SHOWN(mix(color, haze.rgb, haze.a));
}
