// The look of the whole game: one flat colour per face, lit by the face's own normal.
render_mode specular_disabled, diffuse_lambert;

uniform vec3 tint : source_color = vec3(1.0);
// Steep faces take this colour, by its alpha.
uniform vec4 cliff : source_color = vec4(0.0);
uniform float glow = 0.0;

varying flat vec3 face_color;

void vertex() {
	face_color = COLOR.rgb;
}

void fragment() {
#ifdef CLEARS_WITHIN
	if (length(VERTEX) < CLEARS_WITHIN) {
		discard;
	}
#endif
	vec3 normal = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = faceforward(normal, VERTEX, normal);
	float steep = step((INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y, 0.7);
	ALBEDO = mix(tint * face_color, cliff.rgb, steep * cliff.a);
	EMISSION = tint * glow;
}
