(** ** Checks, and how Coq decides them

    The lemmas of the later sections turn a [check], a finite list of inequalities between numbers,
    into a theorem. Coq runs the checks, with intervals where there is a root or a logarithm. *)

From Interval Require Xreal Interval Specific_bigint Specific_ops Float_full.
From Certify Require Export Game.

Inductive term :=
| Rational (q : Q) | Integer (z : Z) | Add (a b : term) | Neg (a : term) | Mul (a b : term)
| Div (a b : term) | Sqrt (a : term) | Ln (a : term) | Min (a b : term).
Coercion Rational : Q >-> term.
Coercion Integer : Z >-> term.
Declare Scope term_scope.
Delimit Scope term_scope with term.
Bind Scope term_scope with term.
Arguments Add (_ _)%term. Arguments Neg _%term. Arguments Mul (_ _)%term.
Arguments Div (_ _)%term. Arguments Sqrt _%term. Arguments Ln _%term. Arguments Min (_ _)%term.
Infix "+" := Add : term_scope.
Notation "- a" := (Neg a) : term_scope.
Notation "a - b" := (Add a (Neg b)) : term_scope.
Infix "*" := Mul : term_scope.
Infix "/" := Div : term_scope.
Notation "0" := (Integer 0) : term_scope.
Notation "1" := (Integer 1) : term_scope.
Notation "2" := (Integer 2) : term_scope.
Definition Max (a b : term) : term := - Min (- a) (- b).
Fixpoint Sum (size : nat) (f : nat -> term) : term :=
  match size with O => 0 | S last => Sum last f + f last end.

Fixpoint value (e : term) : R :=
  match e with
  | Rational q => q | Integer z => z | Add a b => value a + value b | Neg a => - value a
  | Mul a b => value a * value b | Div a b => value a / value b | Sqrt a => sqrt (value a)
  | Ln a => ln (value a) | Min a b => Rmin (value a) (value b)
  end.

Inductive check :=
| Le (a b : term) | Lt (a b : term) | Is (b : bool) | And (a b : check) | Or (a b : check)
| All (size : nat) (f : nat -> check) | Any (size : nat) (f : nat -> check).
Infix "<&>" := And (at level 80, right associativity).
Infix "<|>" := Or (at level 85, right associativity).
Definition Same (a b : term) := Le a b <&> Le b a.

Fixpoint holds (e : check) : Prop :=
  match e with
  | Le a b => value a <= value b | Lt a b => value a < value b | Is b => b = true
  | And a b => holds a /\ holds b | Or a b => holds a \/ holds b
  | All size f => forall i, (i < size)%nat -> holds (f i)
  | Any size f => exists i, (i < size)%nat /\ holds (f i)
  end.

Module Decide.
Import Xreal Interval Specific_bigint Specific_ops Float_full.
Module F := SpecificFloat BigIntRadix2.
Module I := FloatIntervalFull F.
Module J := IntervalExt I.

Definition is_zero e := match e with Rational (Qmake Z0 _) | Integer Z0 => true | _ => false end.
Lemma is_zero_sound e : is_zero e = true -> value e = 0.
Proof.
  destruct e as [[[] ?]|[]| | | | | | |]; try easy. intros _. cbn. unfold Q2R; cbn; lra.
Qed.

Definition lesser bits a b :=
  match I.sign_large (I.add bits a (I.neg b)) with Xgt => b | Xund => I.join a b | _ => a end.

Fixpoint enclose bits e :=
  match e with
  | Rational q => I.div bits (I.fromZ bits (Qnum q)) (I.fromZ bits (Zpos (Qden q)))
  | Integer z => I.fromZ bits z
  | Add a b => I.add bits (enclose bits a) (enclose bits b)
  | Neg a => I.neg (enclose bits a)
  | Mul a b => if is_zero a then I.zero else I.mul bits (enclose bits a) (enclose bits b)
  | Div a b => I.div bits (enclose bits a) (enclose bits b)
  | Sqrt a => I.sqrt bits (enclose bits a)
  | Ln a => I.ln bits (enclose bits a)
  | Min a b => lesser bits (enclose bits a) (enclose bits b)
  end.

Lemma enclose_sound bits e : contains (I.convert (enclose bits e)) (Xreal (value e)).
Proof.
  induction e; cbn [enclose value].
  - apply (J.div_correct bits); apply I.fromZ_correct.
  - apply I.fromZ_correct.
  - now apply J.add_correct.
  - now apply J.neg_correct.
  - destruct (is_zero e1) eqn:zero; [|now apply J.mul_correct].
    rewrite (is_zero_sound _ zero), Rmult_0_l. apply J.zero_correct.
  - now apply J.div_correct.
  - now apply J.sqrt_correct.
  - now apply J.ln_correct.
  - assert (gap := J.add_correct bits _ _ _ _ IHe1 (J.neg_correct _ _ IHe2)). unfold lesser.
    generalize (I.sign_large_correct (I.add bits (enclose bits e1) (I.neg (enclose bits e2)))).
    destruct I.sign_large; intros sign; try specialize (sign _ gap); cbn [proj_val] in sign.
    + injection sign as sign. now rewrite Rmin_left by lra.
    + now rewrite Rmin_left by lra.
    + now rewrite Rmin_right by lra.
    + apply I.join_correct. apply Rmin_case; auto.
Qed.

(* Intervals never settle a tie, so rational terms are also computed exactly. *)
Definition both (f : Q -> Q -> option Q) (a b : option Q) :=
  match a, b with Some x, Some y => f x y | _, _ => None end.
Definition vanishes (a : option Q) := match a with Some q => Qeq_bool q 0 | None => false end.

Fixpoint exactly e : option Q :=
  match e with
  | Rational q => Some q
  | Integer z => Some (inject_Z z)
  | Add a b => both (fun x y => Some (Qred (x + y))) (exactly a) (exactly b)
  | Neg a => option_map Qopp (exactly a)
  | Mul a b => let x := exactly a in let y := exactly b in
      if (vanishes x || vanishes y)%bool then Some 0%Q else both (fun x y => Some (x * y)%Q) x y
  | Div a b => let x := exactly a in
      if vanishes x then Some 0%Q
      else both (fun x y => if Qeq_bool y 0 then None else Some (x / y)%Q) x (exactly b)
  | Sqrt a => if vanishes (exactly a) then Some 0%Q else None
  | Ln _ => None
  | Min a b => both (fun x y => Some (if Qlt_le_dec x y then x else y)) (exactly a) (exactly b)
  end.

Definition is_value (a : option Q) (v : R) := match a with Some q => v = q | None => True end.
Lemma vanishes_sound a v : vanishes a = true -> is_value a v -> v = 0.
Proof.
  destruct a; [|easy]. intros zero ->. rewrite (Qeq_eqR _ _ (Qeq_bool_eq _ _ zero)).
  apply RMicromega.Q2R_0.
Qed.

Lemma exactly_sound e : is_value (exactly e) (value e).
Proof.
  assert (zero := RMicromega.Q2R_0). induction e; cbn [exactly value]; try easy.
  - unfold is_value, Q2R; cbn; lra.
  - destruct (exactly e1), (exactly e2); try easy. unfold both, is_value in *.
    rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_plus. congruence.
  - destruct (exactly e); try easy. cbn in *. rewrite Q2R_opp. congruence.
  - destruct (vanishes (exactly e1)) eqn:A; [rewrite (vanishes_sound _ _ A IHe1); cbn; lra|].
    destruct (vanishes (exactly e2)) eqn:B; [rewrite (vanishes_sound _ _ B IHe2); cbn; lra|].
    destruct (exactly e1), (exactly e2); try easy. cbn in *. rewrite Q2R_mult. congruence.
  - destruct (vanishes (exactly e1)) eqn:A; [rewrite (vanishes_sound _ _ A IHe1); cbn; lra|].
    destruct (exactly e1), (exactly e2) as [y|]; try easy. cbn in *.
    destruct (Qeq_bool y 0) eqn:B; [easy|]. cbn. rewrite Q2R_div by now apply Qeq_bool_neq.
    congruence.
  - destruct (vanishes (exactly e)) eqn:A; [|easy].
    rewrite (vanishes_sound _ _ A IHe), sqrt_0. cbn; lra.
  - destruct (exactly e1), (exactly e2); try easy. cbn in *. rewrite IHe1, IHe2.
    destruct Qlt_le_dec; [apply Rmin_left, Rlt_le, Qlt_Rlt|apply Rmin_right, Qle_Rle]; easy.
Qed.

Definition is_sign (s : Xcomparison) (v : R) :=
  match s with Xeq => v = 0 | Xlt => v < 0 | Xgt => 0 < v | Xund => True end.
Definition rough_sign bits e := I.sign_strict (enclose (F.PtoP bits) e).
Definition exact_sign e :=
  match exactly e with
  | Some q => match (q ?= 0)%Q with Eq => Xeq | Datatypes.Lt => Xlt | Gt => Xgt end
  | None => Xund
  end.
Fixpoint first_sign (methods : list (term -> Xcomparison)) e :=
  match methods with
  | [] => Xund
  | method :: others => match method e with Xund => first_sign others e | found => found end
  end.
Definition sign :=
  first_sign ([rough_sign 60; exact_sign] ++ map rough_sign [120; 240; 1000; 10000]%positive).

Lemma sign_sound e : is_sign (sign e) (value e).
Proof.
  assert (rough : forall bits, is_sign (rough_sign bits e) (value e)).
  { intros bits. unfold rough_sign. generalize (I.sign_strict_correct (enclose (F.PtoP bits) e)).
    destruct I.sign_strict; try easy; intros H; specialize (H _ (enclose_sound _ e)); try apply H.
    now injection H. }
  assert (exact : is_sign (exact_sign e) (value e)).
  { unfold exact_sign. generalize (exactly_sound e). destruct exactly as [q|]; [|easy].
    intros ->. destruct (Qcompare_spec q 0); cbn; rewrite <- RMicromega.Q2R_0;
      auto using Qeq_eqR, Qlt_Rlt. }
  assert (any : forall methods, Forall (fun method => is_sign (method e) (value e)) methods ->
    is_sign (first_sign methods e) (value e)).
  { induction 1 as [|method]; cbn; [easy|]. now destruct (method e). }
  apply any. repeat (apply Forall_cons; [auto|]). apply Forall_nil.
Qed.

Fixpoint every (f : nat -> bool) size :=
  match size with O => true | S i => if f i then every f i else false end.
Fixpoint some (f : nat -> bool) size :=
  match size with O => false | S i => if f i then true else some f i end.

Fixpoint passes e :=
  match e with
  | Le a b => match sign (b - a) with Xgt | Xeq => true | _ => false end
  | Lt a b => match sign (b - a) with Xgt => true | _ => false end
  | Is b => b
  | And a b => if passes a then passes b else false
  | Or a b => if passes a then true else passes b
  | All size f => every (fun i => passes (f i)) size
  | Any size f => some (fun i => passes (f i)) size
  end.

Lemma passes_sound e : passes e = true -> holds e.
Proof.
  induction e; cbn [passes holds]; try easy.
  1, 2: generalize (sign_sound (b - a)); destruct sign; cbn; intros; try easy; lra.
  1, 2: destruct (passes e1); intuition easy.
  - induction size; cbn; intros all i small; [lia|]. destruct (passes (f size)) eqn:last; [|easy].
    destruct (Nat.eq_dec i size) as [->|]; [auto|apply IHsize; [easy|lia]].
  - induction size; cbn; [easy|]. destruct (passes (f size)) eqn:last; [exists size; auto|].
    intros rest. destruct (IHsize rest) as (i & ? & ?). exists i; auto.
Qed.
End Decide.

(* The computation runs at Qed, which fails if the check does. *)
Ltac compute_check := apply Decide.passes_sound; vm_cast_no_check (eq_refl true).

Lemma value_Max a b : value (Max a b) = Rmax (value a) (value b).
Proof. cbn. rewrite Ropp_Rmin. now rewrite !Ropp_involutive. Qed.
Lemma value_Sum size f : value (Sum size f) = sum size (fun i => value (f i)).
Proof. induction size; cbn; congruence. Qed.
Lemma holds_Same a b : holds (Same a b) -> value a = value b.
Proof. cbn; lra. Qed.
Arguments Max : simpl never.

Lemma sum_le size f g : (forall i, (i < size)%nat -> f i <= g i) -> sum size f <= sum size g.
Proof. induction size; cbn; intros H; [lra|]. apply Rplus_le_compat; auto. Qed.
Lemma sum_lt size f g :
  (0 < size)%nat -> (forall i, (i < size)%nat -> f i < g i) -> sum size f < sum size g.
Proof.
  destruct size; [easy|]. intros _ H. apply Rplus_le_lt_compat; [apply sum_le; left|]; auto.
Qed.
Lemma sum_eq size f g : (forall i, (i < size)%nat -> f i = g i) -> sum size f = sum size g.
Proof. induction size; cbn; intros H; [lra|]. f_equal; auto. Qed.
Lemma sum_plus size f g : sum size (fun i => f i + g i) = sum size f + sum size g.
Proof. induction size; cbn; lra. Qed.
Lemma sum_scale size a f : sum size (fun i => a * f i) = a * sum size f.
Proof. induction size; cbn; nra. Qed.
Lemma sum_const size a : sum size (fun _ => a) = INR size * a.
Proof. induction size; [cbn|rewrite S_INR; cbn [sum]]; lra. Qed.
Lemma sum_swap a b (f : nat -> nat -> R) :
  sum a (fun i => sum b (f i)) = sum b (fun j => sum a (fun i => f i j)).
Proof. induction a; cbn; [rewrite sum_const; lra|]. now rewrite sum_plus, IHa. Qed.
Lemma sum_single size j a :
  sum size (fun k => if (j =? k)%nat then a else 0) = if (j <? size)%nat then a else 0.
Proof.
  induction size; [easy|]. cbn [sum]. rewrite IHsize.
  destruct (Nat.ltb_spec j size), (Nat.eqb_spec j size), (Nat.ltb_spec j (S size)); lia || lra.
Qed.
Lemma sum_le_but size j room f g : (j < size)%nat -> f j + room <= g j ->
  (forall i, (i < size)%nat -> i <> j -> f i <= g i) -> sum size f + room <= sum size g.
Proof.
  intros small one others. generalize (sum_single size j room).
  rewrite (proj2 (Nat.ltb_lt _ _) small). intros <-. rewrite <- sum_plus. apply sum_le.
  intros i ?. destruct (Nat.eqb_spec j i) as [<-|]; [easy|]. rewrite Rplus_0_r; auto.
Qed.

Definition whole (x : R) := exists z : Z, x = z.
Lemma whole_IZR z : whole (IZR z). Proof. now exists z. Qed.
Lemma whole_INR t : whole (INR t). Proof. rewrite INR_IZR_INZ. apply whole_IZR. Qed.
Lemma whole_plus a b : whole a -> whole b -> whole (a + b).
Proof. intros [x ->] [y ->]. rewrite <- plus_IZR. apply whole_IZR. Qed.
Lemma whole_opp a : whole a -> whole (- a).
Proof. intros [x ->]. rewrite <- opp_IZR. apply whole_IZR. Qed.
Lemma whole_minus a b : whole a -> whole b -> whole (a - b).
Proof. intros. apply whole_plus; auto using whole_opp. Qed.
Lemma whole_split a b : whole a -> whole b -> a <= b \/ b + 1 <= a.
Proof.
  intros [x ->] [y ->]. rewrite <- plus_IZR.
  destruct (Z_le_gt_dec x y); [left|right]; apply IZR_le; lia.
Qed.
Create HintDb whole.
#[global] Hint Resolve whole_IZR whole_INR whole_plus whole_opp whole_minus : whole.
Ltac compare_whole a b :=
  destruct (whole_split a b ltac:(auto 8 with whole) ltac:(auto 8 with whole)).

Lemma le_div a b d : 0 < d -> a * d <= b -> a <= b / d.
Proof. intros. apply Rmult_le_reg_r with d; [easy|]. now replace (b / d * d) with b by (field; lra).
  Qed.
Lemma div_le a b d : 0 < d -> b <= a * d -> b / d <= a.
Proof. intros. apply Rmult_le_reg_r with d; [easy|]. now replace (b / d * d) with b by (field; lra).
  Qed.
Lemma div_back a d : 0 < d -> a / d * d = a.
Proof. intros. field; lra. Qed.
Lemma div_nonneg a d : 0 <= a -> 0 < d -> 0 <= a / d.
Proof. intros. apply le_div; lra. Qed.
Lemma div_mono a b d e : 0 <= b -> a <= b -> 0 < e <= d -> a / d <= b / e.
Proof.
  intros. apply div_le; [lra|]. generalize (div_back b e) (div_nonneg b e). intros. nra.
Qed.
Lemma root_pos x : 1 <= x -> 1 <= sqrt x.
Proof. intros. rewrite <- sqrt_1. now apply sqrt_le_1_alt. Qed.
Lemma ln_mono a b : 0 < a <= b -> ln a <= ln b.
Proof. intros [? [?| ->]]; [left; now apply ln_increasing|lra]. Qed.
Lemma ln_half x : 2 <= x -> / 2 < ln x.
Proof. intros. generalize ln_lt_2 (ln_mono 2 x). lra. Qed.
Lemma root_ln_mono a b : 0 < a <= b -> sqrt (ln a) <= sqrt (ln b).
Proof. intros. now apply sqrt_le_1_alt, ln_mono. Qed.
Lemma ln_tangent a x : 0 < a -> 0 < x -> a * (ln x - ln a) <= x - a.
Proof.
  intros. generalize (exp_ineq1_le (ln x + - ln a)). rewrite exp_plus, exp_Ropp, !exp_ln by easy.
  generalize (div_back x a). unfold Rdiv. intros. nra.
Qed.
Lemma ratio_of_roots a b d e : 0 <= a -> 0 <= b -> 0 < d -> 0 < e -> a * e <= b * d ->
  sqrt a / sqrt d <= sqrt b / sqrt e.
Proof.
  intros. rewrite <- !sqrt_div_alt by easy. apply sqrt_le_1_alt, div_le; [easy|].
  generalize (div_back b e). intros. nra.
Qed.
Lemma linear_between a b low x high :
  low <= x <= high -> 0 < a + low * b -> 0 < a + high * b -> 0 < a + x * b.
Proof. intros. destruct (Rle_dec 0 b); nra. Qed.
Lemma linear_within a b low x high :
  low <= x <= high -> 0 <= a + low * b -> 0 <= a + high * b -> 0 <= a + x * b.
Proof. intros. destruct (Rle_dec 0 b); nra. Qed.
