; Wythoff's game. Try `sprague solve examples/wythoff.pddl 7 9`.
(define (domain wythoff)
  (:objects ?v1 ?v2)
  (:tercondition (= (+ ?v1 ?v2) 0))
  (:constraint (and (>= ?v1 0) (>= ?v2 0)))
  (:action first
    :parameters (?k)
    :precondition (and (> ?k 0) (>= ?v1 ?k))
    :effect (assign ?v1 (- ?v1 ?k)))
  (:action second
    :parameters (?k)
    :precondition (and (> ?k 0) (>= ?v2 ?k))
    :effect (assign ?v2 (- ?v2 ?k)))
  (:action both
    :parameters (?k)
    :precondition (> ?k 0)
    :effect (and (assign ?v1 (- ?v1 ?k)) (assign ?v2 (- ?v2 ?k)))))
