// The bracket in the guide's pictures. Try `rastty bracket.scad -D hole=6.5`.
hole = 5;
$fn = 48;

difference() {
  union() {
    linear_extrude(6) offset(5) translate([5, 5]) square([50, 30]);
    translate([5, 34, 0]) cube([50, 6, 30]);
    translate([30, 16, 0]) cylinder(d = 20, h = 16);
  }
  for (x = [8, 52], y = [8, 26]) translate([x, y, -1]) cylinder(d = hole, h = 8);
  translate([30, 16, -1]) cylinder(d = 8, h = 18);
  translate([30, 16, 11]) cylinder(d = 14, h = 6);
}
