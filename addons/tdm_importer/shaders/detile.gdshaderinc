// Hides the repeats of a tiling texture as the map editor does. Each repeat is turned and shifted
// by its own random amount, and a point mixes the four repeats nearest to it.

// Two numbers from 0 to 1 for a cell, by the formula of Dave Hoskins' "hash without sine".
vec2 tdm_cell_random(vec2 cell) {
	vec3 mixed = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
	mixed += dot(mixed, mixed.yzx + 33.33);
	return fract((mixed.xx + mixed.yz) * mixed.zy);
}

// As `tdm_detile`, with the derivatives of `uv` given, so it may be called inside a branch.
// With `is_normal_map`, red and green turn with the picture.
vec4 tdm_detile_grad(sampler2D tex, vec2 uv, vec2 dx, vec2 dy, float amount, float sharpen, bool is_normal_map) {
	if (amount <= 0.0) {
		return textureGrad(tex, uv, dx, dy);
	}
	vec2 first = floor(uv - 0.5);
	vec2 along = smoothstep(vec2(0.0), vec2(1.0), uv - 0.5 - first);
	vec4 sum = vec4(0.0);
	float total = 0.0;
	for (int index = 0; index < 4; index++) {
		vec2 corner = vec2(float(index & 1), float(index >> 1));
		vec2 shares = mix(1.0 - along, along, corner);
		float weight = pow(max(shares.x * shares.y, 0.0001), 1.0 + 7.0 * sharpen);
		vec2 shift = (tdm_cell_random(first + corner) - 0.5) * amount;
		float angle = shift.x * TAU;
		mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
		vec2 centre = first + corner + 0.5;
		vec4 texel = textureGrad(tex, turn * (uv - centre) + centre + shift, turn * dx, turn * dy);
		if (is_normal_map) {
			// Green points against V, so turning back in UV space is turning forward here.
			texel.xy = turn * (texel.xy - 0.5) + 0.5;
		}
		sum += texel * weight;
		total += weight;
	}
	return sum / total;
}

// `amount` runs from 0 (the plain texture) to 1; `sharpen` from 0 (soft seams) to 1 (crisp ones).
vec4 tdm_detile(sampler2D tex, vec2 uv, float amount, float sharpen) {
	return tdm_detile_grad(tex, uv, dFdx(uv), dFdy(uv), amount, sharpen, false);
}
