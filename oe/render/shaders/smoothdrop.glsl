// 1 below `low`, easing to 0 above `high`. GLSL leaves smoothstep undefined if its edges are swapped to do this.
float smoothdrop(float low, float high, float x) { return 1.0 - smoothstep(low, high, x); }
