// What the stages of a game's material script are made of. An imported shader that has stages
// includes this file, and then defines `stages`, which blends them in screen values as the games do.
//
// The columns of its result are the colour over `behind` in the dark, the same in full light, the
// colour over black in full light, and 0 in a hole or else 1.

uniform float units_per_meter = 32.0;

vec3 linear_of(vec3 shown) {
	return mix(pow((shown + 0.055) / 1.055, vec3(2.4)), shown / 12.92, lessThan(shown, vec3(0.04045)));
}

vec3 shown_of(vec3 light) {
	return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, lessThan(light, vec3(0.0031308)));
}

// Compatibility takes colours from a shader, and blends them, as screen values. The others use linear light.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define NATIVE_OF_SHOWN(color) (color)
#define SHOWN_OF_NATIVE(color) (color)
#define NATIVE_OF_LINEAR(color) shown_of(color)
#define LINEAR_OF_NATIVE(color) linear_of(color)
#else
#define NATIVE_OF_SHOWN(color) linear_of(color)
#define SHOWN_OF_NATIVE(color) shown_of(color)
#define NATIVE_OF_LINEAR(color) (color)
#define LINEAR_OF_NATIVE(color) (color)
#endif

// A wave is its base, amplitude, phase and frequency.
float cycle(vec4 wave) {
	return fract(wave.z + TIME * wave.w);
}

float wave_sin(vec4 wave) {
	return wave.x + wave.y * sin(cycle(wave) * TAU);
}

float wave_triangle(vec4 wave) {
	return wave.x + wave.y * (abs(fract(cycle(wave) + 0.75) * 4.0 - 2.0) - 1.0);
}

float wave_square(vec4 wave) {
	return wave.x + wave.y * (cycle(wave) < 0.5 ? 1.0 : -1.0);
}

float wave_sawtooth(vec4 wave) {
	return wave.x + wave.y * cycle(wave);
}

float wave_inversesawtooth(vec4 wave) {
	return wave.x + wave.y * (1.0 - cycle(wave));
}

float wave_noise(vec4 wave) {
	float at = (TIME + wave.z) * wave.w;
	vec2 ends = fract(sin(mod(floor(at) + vec2(0.0, 1.0), 256.0) * 12.9898) * 437.585) * 2.0 - 1.0;
	return wave.x + wave.y * mix(ends.x, ends.y, fract(at));
}

// Its third number is the share of each period that the pulse takes.
float wave_pulse(vec4 wave) {
	return wave.x + wave.y * (0.5 - 0.5 * cos(min(fract(TIME * wave.w) / wave.z, 1.0) * TAU));
}

vec2 rotated(vec2 uv, float degrees_per_second) {
	float angle = -fract(degrees_per_second * TIME / 360.0) * TAU;
	return mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle))) * (uv - 0.5) + 0.5;
}

vec2 stretched(vec2 uv, float size) {
	return (uv - 0.5) / (abs(size) < 0.001 ? 0.001 : size) + 0.5;
}

vec2 turbulent(vec2 uv, vec3 place, vec4 wave) {
	vec2 along = vec2(place.z + place.y, place.x) * units_per_meter / 1024.0;
	return uv + wave.y * sin((along + cycle(wave)) * TAU);
}

float risen(vec3 place, vec2 heights) {
	return (place.y * units_per_meter - heights.x) / max(heights.y - heights.x, 0.001);
}

float frame_at(float rate, int count) {
	return float(int(TIME * rate) % max(count, 1));
}
