// Four painted layers, projected along the map's axes. The shader that includes this declares a
// sampler for each texture that it has, and lists their uses in TERRAIN_MAPS, such as
// `add_albedo(ground, spot, 0, layer0);`. A texture that is absent then takes no sampler.

#include "detile.gdshaderinc"

// Where the terrain's origin is in the map, in metres.
uniform vec3 map_offset;

// Each of these has a component or an item for each layer.
uniform vec4 tiles = vec4(8.0);
uniform vec4 detiles;
uniform vec4 sharpens;
uniform vec4 roughnesses = vec4(0.9);
uniform vec4 speculars = vec4(0.5);
uniform vec4 normal_scales = vec4(1.0);
// Colours are linear.
uniform vec4 tints[4];
uniform vec4 emissions[4];
uniform vec4 emission_tints[4];
// The channels of a layer's surface map. All zero where it has no such channel.
uniform vec4 roughness_channels[4];
uniform vec4 ao_channels[4];

varying vec3 map_position;
varying vec3 map_normal;

struct Spot {
	vec3 position;
	vec3 dx;
	vec3 dy;
	// The share of each projection, and of each layer.
	vec3 sides;
	vec4 layers;
};

struct Ground {
	vec3 albedo;
	vec3 emission;
	vec3 tilt;
	float roughness;
	float ao;
};

// The Compatibility renderer reads and takes colours in sRGB, but layers must mix alike everywhere.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define DECODED(color) pow(color, vec3(2.2))
#define ENCODED(color) pow(max(color, vec3(0.0)), vec3(1.0 / 2.2))
#else
#define DECODED(color) color
#define ENCODED(color) color
#endif

vec2 projected(vec3 point, int side) {
	return side == 1 ? point.xz : vec2(side == 0 ? point.z : point.x, -point.y);
}

// A layer's texture at a spot. Of a normal map it gives the tilt that it adds, in map space.
vec4 triplanar(sampler2D tex, Spot spot, int layer, bool is_normal_map) {
	vec4 sum = vec4(0.0);
	for (int side = 0; side < 3; side++) {
		if (spot.sides[side] > 0.0 && spot.layers[layer] > 0.0) {
			vec2 uv = projected(spot.position, side) / tiles[layer];
			vec2 dx = projected(spot.dx, side) / tiles[layer];
			vec2 dy = projected(spot.dy, side) / tiles[layer];
			vec4 texel = tdm_detile_grad(tex, uv, dx, dy, detiles[layer], sharpens[layer], is_normal_map);
			if (is_normal_map) {
				vec2 lean = texel.xy * 2.0 - 1.0;
				lean /= sqrt(max(1.0 - dot(lean, lean), 0.04));
				texel.xyz = side == 1 ? vec3(lean.x, 0.0, -lean.y) : (side == 0 ? vec3(0.0, lean.yx) : vec3(lean, 0.0));
			}
			sum += texel * spot.sides[side];
		}
	}
	return sum;
}

void add_albedo(inout Ground ground, Spot spot, int layer, sampler2D tex) {
	vec3 texel = triplanar(tex, spot, layer, false).rgb;
	ground.albedo += DECODED(texel) * tints[layer].rgb * spot.layers[layer];
}

void add_emission(inout Ground ground, Spot spot, int layer, sampler2D tex) {
	vec3 texel = triplanar(tex, spot, layer, false).rgb;
	ground.emission += DECODED(texel) * emission_tints[layer].rgb * spot.layers[layer];
}

void add_normal(inout Ground ground, Spot spot, int layer, sampler2D tex) {
	ground.tilt += triplanar(tex, spot, layer, true).xyz * normal_scales[layer] * spot.layers[layer];
}

void add_surface(inout Ground ground, Spot spot, int layer, sampler2D tex) {
	vec4 lack = (1.0 - triplanar(tex, spot, layer, false)) * spot.layers[layer];
	ground.roughness -= dot(lack, roughness_channels[layer]) * roughnesses[layer];
	ground.ao -= dot(lack, ao_channels[layer]);
}

void vertex() {
	map_position = VERTEX + map_offset;
	map_normal = NORMAL;
}

void fragment() {
	vec3 up = normalize(map_normal);
	vec3 sides = up * up * up;
	sides *= sides;
	sides *= step(0.002 * (sides.x + sides.y + sides.z), sides);
	sides /= sides.x + sides.y + sides.z;
	vec4 layers = max(COLOR, vec4(0.0));
	layers /= max(dot(layers, vec4(1.0)), 0.0001);
	Spot spot = Spot(map_position, dFdx(map_position), dFdy(map_position), sides, layers);

	Ground ground = Ground(vec3(0.0), vec3(0.0), vec3(0.0), dot(roughnesses, layers), 1.0);
	for (int layer = 0; layer < 4; layer++) {
		ground.emission += emissions[layer].rgb * layers[layer];
	}
	TERRAIN_MAPS

	ALBEDO = ENCODED(ground.albedo);
	EMISSION = ENCODED(ground.emission);
	ROUGHNESS = ground.roughness;
	SPECULAR = dot(speculars, layers);
	AO = ground.ao;
	vec3 tilt = ground.tilt - up * dot(ground.tilt, up);
	NORMAL = normalize(mat3(VIEW_MATRIX) * (MODEL_NORMAL_MATRIX * (up + tilt)));
}
