// Hides the repeats of a tiling texture. The plane is cut into triangles; every corner shows the
// texture at a shift of its own, and a point mixes the three corners around it.

vec2 tdm_corner_shift(vec2 corner) {
	uvec2 cell = uvec2(ivec2(corner) + 0x100000);
	uint hash = (cell.x * 0x9E3779B1u) ^ (cell.y * 0x85EBCA77u);
	hash = (hash ^ (hash >> 15u)) * 0x2C1B3C6Du;
	hash ^= hash >> 13u;
	return vec2(float(hash & 0xFFFFu), float(hash >> 16u)) / 65536.0;
}

// As `tdm_detile`, with the derivatives of `uv` given, so it may be called inside a branch.
vec4 tdm_detile_grad(sampler2D tex, vec2 uv, vec2 dx, vec2 dy, float amount, float sharpen) {
	if (amount <= 0.0) {
		return textureGrad(tex, uv, dx, dy);
	}
	vec2 skewed = vec2(uv.x - uv.y * 0.57735, uv.y * 1.1547);
	vec2 cell = floor(skewed);
	vec2 inside = skewed - cell;
	float upper = step(1.0, inside.x + inside.y);
	vec3 weights = abs(vec3(1.0 - inside.x - inside.y, mix(inside, 1.0 - inside.yx, upper)));
	weights = pow(weights + 0.0001, vec3(1.0 + 11.0 * sharpen));
	weights /= weights.x + weights.y + weights.z;
	return textureGrad(tex, uv + amount * tdm_corner_shift(cell + upper), dx, dy) * weights.x
			+ textureGrad(tex, uv + amount * tdm_corner_shift(cell + vec2(1.0, 0.0)), dx, dy) * weights.y
			+ textureGrad(tex, uv + amount * tdm_corner_shift(cell + vec2(0.0, 1.0)), dx, dy) * weights.z;
}

// `amount` runs from 0 (the plain texture) to 1; `sharpen` from 0 (soft seams) to 1 (crisp ones).
vec4 tdm_detile(sampler2D tex, vec2 uv, float amount, float sharpen) {
	return tdm_detile_grad(tex, uv, dFdx(uv), dFdy(uv), amount, sharpen);
}
